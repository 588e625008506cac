package dev.flexdoctor.investigate;

import static dev.flexdoctor.evidence.history.History.HISTORY;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.flexdoctor.collect.CannotProceed;
import dev.flexdoctor.collect.job.JobTarget;
import dev.flexdoctor.engine.PostMortem;
import dev.flexdoctor.engine.timeline.Timeline;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.history.History;
import dev.flexdoctor.rules.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Follows a launch until it succeeds, ends, or shows a cause. */
public final class WatchedJob {
  private static final Duration LONGEST = Duration.ofHours(3);

  private WatchedJob() {}

  /** The updates are told how the launch stands after each round. */
  public static PostMortem follow(
      JobInvestigation first,
      Duration interval,
      Consumer<PostMortem> updates,
      Consumer<String> notices) {
    Instant giveUp = first.clock().instant().plus(LONGEST);
    PostMortem soFar = first.diagnose();
    JobTarget target = first.target();
    JobTarget located =
        new JobTarget(
            target.id(),
            target.project(),
            soFar.evidence().launch().region().orNull(),
            target.logView());
    Supplier<JobInvestigation> again =
        () ->
            new JobInvestigation(
                first.cloud().restarted(), located, first.overrides(), first.clock());
    while (true) {

      updates.accept(soFar);
      if (!soFar.isOpen() || !first.clock().instant().isBefore(giveUp)) {
        return soFar;
      }
      Uninterruptibles.sleepUninterruptibly(interval);
      try {
        soFar = updated(soFar.evidence(), again);
      } catch (CannotProceed temporary) {
        notices.accept(temporary.getMessage() + "; trying again");
      }
    }
  }

  // The configuration is read again only for new settings, and once more when the launch fails.
  private static PostMortem updated(Evidence earlier, Supplier<JobInvestigation> again) {
    Evidence latest = again.get().history();
    Launch launch = latest.launch().orElse(earlier.launch());
    History history = latest.require(HISTORY);
    boolean failed =
        new Timeline(launch, history, latest.collectedAt(), Optional.empty()).ending()
            == Timeline.Ending.FAILED;
    return failed || !launch.equals(earlier.launch())
        ? again.get().diagnose()
        : PostMortem.of(
            Rules.ALL,
            new Evidence(latest.collectedAt(), launch, earlier.parts()).with(HISTORY, history));
  }
}
