package dev.flexdoctor.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.collect.CannotProceed;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.job.Given;
import dev.flexdoctor.collect.job.JobTarget;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.diagnosis.Finding;
import dev.flexdoctor.diagnosis.StageRow;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.rules.Doctor;
import dev.flexdoctor.rules.timeline.Timeline;
import dev.flexdoctor.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;

/** Follows a launch until it succeeds, ends, or shows a cause. */
final class Watch {
  private static final Duration LONGEST = Duration.ofHours(3);

  private final Host host;
  private final Duration interval;
  private final ProgressLine progress;
  private final Set<Stage> announced = EnumSet.noneOf(Stage.class);

  Watch(Host host, Duration interval, ProgressLine progress) {
    this.progress = progress;
    this.host = host;
    this.interval = interval;
  }

  Evidence follow(Cloud cloud, JobTarget target, Given given) {
    Instant giveUp = host.clock().instant().plus(LONGEST);
    Evidence evidence = new Investigation(cloud, target, given, host.clock()).everything();
    JobTarget located =
        new JobTarget(target.id(), target.project(), evidence.launch().region(), target.logView());
    Launch configuredFor = evidence.launch();
    while (isOpen(evidence) && host.clock().instant().isBefore(giveUp)) {
      Uninterruptibles.sleepUninterruptibly(interval);
      try {
        Evidence latest =
            new Investigation(cloud.restarted(), located, given, host.clock()).history();
        evidence =
            evidence.toBuilder()
                .collectedAt(latest.collectedAt())
                .history(latest.history())
                .launch(latest.launch().orElse(evidence.launch()))
                .build();
        // The configuration is read again only for new names, and for the last word on a failure.
        if (!evidence.launch().equals(configuredFor)
            || Timeline.of(evidence).ending() == Timeline.Ending.FAILED) {
          evidence =
              new Investigation(cloud.restarted(), located, given, host.clock()).everything();
          configuredFor = evidence.launch();
        }
      } catch (CannotProceed passing) {
        progress.notice(passing.getMessage() + "; trying again");
      }
    }
    return evidence;
  }

  private boolean isOpen(Evidence evidence) {
    Diagnosis diagnosis = Doctor.diagnose(evidence);
    for (StageRow row : diagnosis.timeline()) {
      if ((row.status() == StageRow.Status.OK || row.status() == StageRow.Status.SLOW)
          && announced.add(row.stage())) {
        progress.notice(
            Words.kebab(row.stage())
                + " passed"
                + (row.took() == null ? "" : " in " + Words.duration(row.took())));
      }
    }
    progress.show(diagnosis.headline());

    boolean explained = diagnosis.causes().stream().anyMatch(Finding::endsLaunch);
    Timeline.Ending ending = Timeline.of(evidence).ending();
    return !explained && (ending == Timeline.Ending.RUNNING || ending == Timeline.Ending.UNKNOWN);
  }
}
