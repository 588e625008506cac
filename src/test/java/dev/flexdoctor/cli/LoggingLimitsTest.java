package dev.flexdoctor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.testing.FakeCloud;
import dev.flexdoctor.testing.FakeCloud.Reply;
import dev.flexdoctor.testing.FakeJob;
import dev.flexdoctor.testing.Run;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Cloud Logging on a bad day: out of quota, or slow to search. */
class LoggingLimitsTest {
  @RegisterExtension final FakeCloud cloud = new FakeCloud();
  private final FakeJob job = new FakeJob(cloud);

  @Test
  void aUsedUpQuotaIsWaitedOutAndATerminalIsTold() {
    job.launcherStarted(100).crashes(110, "MemoryError");
    AtomicInteger refusals = new AtomicInteger(3);
    cloud
        .deny("console_logs")
        .on(
            FakeCloud.LOG_QUERY,
            request -> refusals.getAndDecrement() > 0 ? Reply.error(429, "Quota exceeded") : null);

    Run onTerminal = Run.onTerminal(cloud.environment(), "diagnose", job.id, "--format=json");
    refusals.set(1);
    Run piped = job.diagnose();

    assertThat(onTerminal.causes()).containsExactly("launcher-out-of-memory confirmed");
    assertThat(onTerminal.err()).containsOnlyOnce("quota");
    assertThat(piped).isEqualTo(new Run(1, onTerminal.out(), ""));
  }

  @Test
  void aQuotaThatStaysUsedUpIsNotSilence() {
    job.launcherStarted(100).timesOut();
    cloud.on(FakeCloud.LOG_QUERY, request -> Reply.error(429, "Quota exceeded"));

    Run run = job.diagnose("--timeout=3s");

    assertThat(run.exit()).isEqualTo(3);
    assertThat(run.out()).contains("quota");
  }

  @Test
  void whatASearchGaveBeforeItStalledIsKept() {
    job.launcherStarted(100).crashes(110, "MemoryError").logs.stallAfterTheEntries();
    cloud.deny("console_logs");

    assertThat(job.diagnose("--timeout=4s").causes())
        .containsExactly("launcher-out-of-memory confirmed");
  }

  @Test
  void silenceInAStalledSearchProvesNothing() {
    job.launcherStarted(100).timesOut();
    assertThat(job.diagnose().causes()).containsExactly("program-too-slow likely");

    job.logs.stallAfterTheEntries();
    assertThat(job.diagnose("--timeout=4s").causes()).allMatch(cause -> cause.endsWith("possible"));
  }
}
