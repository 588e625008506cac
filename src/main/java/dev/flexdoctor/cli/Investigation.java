package dev.flexdoctor.cli;

import dev.flexdoctor.collect.ConfigCollector;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.image.ImageCollector;
import dev.flexdoctor.collect.image.ImageRequest;
import dev.flexdoctor.collect.job.Given;
import dev.flexdoctor.collect.job.JobTarget;
import dev.flexdoctor.collect.job.Trail;
import dev.flexdoctor.collect.logs.CloudLogging;
import dev.flexdoctor.collect.logs.ConfigChanges;
import dev.flexdoctor.collect.logs.LogSettingsCollector;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.history.History;
import dev.flexdoctor.evidence.image.ImageEvidence;
import dev.flexdoctor.model.logs.LaunchNames;
import dev.flexdoctor.rules.Doctor;
import dev.flexdoctor.rules.FurtherReads;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;

/** Gathers a job's evidence, and leaves out what the launch's own lines have made needless. */
final class Investigation {

  private final Cloud cloud;
  private final JobTarget target;
  private final Given given;
  private final Clock clock;
  private final String project;
  private final String identity;

  Investigation(Cloud cloud, JobTarget target, Given given, Clock clock) {
    this.cloud = cloud;
    this.target = target;
    this.given = given;
    this.clock = clock;
    this.identity = cloud.signIn().identity();
    this.project = cloud.requireProject();
  }

  Evidence everything() {
    // The log queries give the names that all else waits for, so they get the processor first.
    Reads.inBackground(
        () -> {
          new CloudLogging(cloud).connect();
          ConfigCollector.warmUp(cloud, project);
        });
    Trail trail = new Trail(cloud, project, target, given);
    ImageCollector.prefetch(cloud, trail.launch());
    Evidence opening = evidence(trail, trail.opening());
    CompletableFuture<Diagnosis> early =
        LogSettingsCollector.start(cloud, project)
            .thenCompose(
                settings ->
                    Reads.fork(
                        () -> Doctor.diagnose(opening.toBuilder().logSettings(settings).build())));
    CompletableFuture<History> history =
        Reads.fork(() -> trail.complete(() -> FurtherReads.isUnexplained(early.join())));
    Evidence configured = ConfigCollector.collect(cloud, opening, image(ImageRequest.Depth.CONFIG));
    return withFurtherReads(withHistory(configured, history.join()));
  }

  private Evidence withFurtherReads(Evidence evidence) {
    Diagnosis soFar = Doctor.diagnose(evidence);
    Evidence.Builder further = evidence.toBuilder();
    if (FurtherReads.needsChanges(soFar)) {
      further.changes(ConfigChanges.since(cloud, target.id().earliestSubmission(), evidence));
    }
    if (FurtherReads.needsLayers(soFar)) {
      ImageEvidence image =
          ImageCollector.collect(cloud, evidence.launch(), image(ImageRequest.Depth.PROGRAM));
      further
          .image(image)
          .launch(evidence.launch().orElse(Launch.builder().language(image.language()).build()));
    }
    return further.build();
  }

  /** The launch's history and names, without any configuration. */
  Evidence history() {
    Trail trail = new Trail(cloud, project, target, given);
    return withHistory(evidence(trail, trail.opening()), trail.complete(() -> false));
  }

  private Evidence evidence(Trail trail, History history) {
    return Evidence.of(trail.launch(), clock.instant()).identity(identity).history(history).build();
  }

  private static Evidence withHistory(Evidence evidence, History history) {
    return evidence.toBuilder()
        .history(history)
        .launch(evidence.launch().orElse(LaunchNames.in(history.lines())))
        .build();
  }

  private static ImageRequest image(ImageRequest.Depth depth) {
    return ImageRequest.of(ImageRequest.Place.REGISTRY, depth);
  }
}
