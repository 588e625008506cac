package dev.flexdoctor.cli;

import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.job.Given;
import dev.flexdoctor.collect.job.JobTarget;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.SubnetName;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** One diagnostic, for a job or for a launch that flags describe. */
abstract class LaunchCheck implements Callable<Integer> {
  @Mixin JobOptions job;
  @Mixin LaunchOptions launch;
  @Mixin ReportOptions output;
  @Mixin CloudOptions cloud;

  final Host host;

  LaunchCheck(Host host) {
    this.host = host;
  }

  /**
   * Adds this check's own evidence and judges it, usually with {@link Doctor#check}. With a job,
   * what is known holds its history. Without one, nothing has yet looked for credentials: see
   * {@link #signedIn}.
   */
  abstract Diagnosis check(Cloud opened, Evidence known);

  @Override
  public Integer call() {
    return output.report(
        host,
        progress -> {
          Optional<JobTarget> target = job.target();
          Cloud opened =
              cloud.openForImages(host, target.map(JobTarget::project).orElse(null), progress);
          Given given = launch.given(job.region, host, opened);
          return check(
              opened,
              target
                  .map(named -> new Investigation(opened, named, given, host.clock()).history())
                  .orElseGet(() -> described(opened, given.around(Launch.UNKNOWN))));
        });
  }

  /** For a check that needs the cloud: makes sure of the credentials and the project. */
  static Evidence signedIn(Cloud opened, Evidence known) {
    String identity = opened.signIn().identity();
    return known.toBuilder()
        .identity(identity)
        .launch(
            opened.withProjectIds(
                known.launch().orElse(Launch.builder().project(opened.requireProject()).build())))
        .build();
  }

  private Evidence described(Cloud opened, Launch given) {
    String region =
        job.region != null
            ? job.region
            : given
                .subnet()
                .map(SubnetName::region)
                .or(() -> opened.config().property("dataflow/region"))
                .orElse(null);
    return Evidence.of(
            given.orElse(
                Launch.builder()
                    .project(opened.configuredProject().orElse(null))
                    .region(region)
                    .build()),
            host.clock().instant())
        .build();
  }
}
