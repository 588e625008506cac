package dev.flexdoctor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.testing.FakeCloud;
import dev.flexdoctor.testing.FakeIam;
import dev.flexdoctor.testing.FakeJob;
import dev.flexdoctor.testing.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CheckSerialTest {
  @RegisterExtension final FakeCloud cloud = new FakeCloud();
  private final FakeJob job = new FakeJob(cloud);

  @Test
  void printsALoggedConsoleLineByLineAndNamesItsFault() {
    job.vmCreated(3)
        .serial(
            30,
            "[ 1.0] \\x1b[0;32mOK\\x1b[0m\\r"
                + "\\n"
                + "[ 9.1] bash[6]: curl: (6) Could not resolve host: gcr.io")
        .timesOut();

    Run run = cloud.run("check", "serial", "--instance", job.vm());

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).contains("dns-unresolvable", "[ 1.0] OK\n").doesNotContain("\\r\\n");
  }

  @Test
  void withoutOutputGivesThisLanguagesOptionAndThePolicyThatForbidsIt() {
    job.launcherStarted(100).timesOut();
    String constraint = "compute.disableSerialPortLogging";
    job.iam.orgPolicy(constraint, "'booleanPolicy':{}");
    Run allowed = cloud.run("check", "serial", job.id);
    job.iam.orgPolicy(constraint, FakeIam.ENFORCED);

    assertThat(allowed.exit()).isEqualTo(3);
    assertThat(allowed.out())
        .contains("enable_launcher_vm_serial_port_logging=true")
        .doesNotContain("enableLauncherVm", "forbids");
    assertThat(cloud.run("check", "serial", job.id).out())
        .contains("compute.disableSerialPortLogging forbids");
  }
}
