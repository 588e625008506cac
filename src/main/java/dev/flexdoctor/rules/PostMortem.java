package dev.flexdoctor.rules;

import static java.util.Objects.requireNonNull;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.ImageCauses;
import dev.flexdoctor.catalogue.Milestone;
import dev.flexdoctor.catalogue.Names;
import dev.flexdoctor.catalogue.NetworkCauses;
import dev.flexdoctor.catalogue.ProgramCauses;
import dev.flexdoctor.catalogue.ResultCauses;
import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.diagnosis.Confidence;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.diagnosis.Finding;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Outcome.Certainty;
import dev.flexdoctor.diagnosis.Outcome.Found;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.Project;
import dev.flexdoctor.evidence.history.History;
import dev.flexdoctor.evidence.log.Marker;
import dev.flexdoctor.rules.log.StatedCauses;
import dev.flexdoctor.rules.timeline.Circumstances;
import dev.flexdoctor.rules.timeline.TimeUsedUp;
import dev.flexdoctor.rules.timeline.Timeline;
import dev.flexdoctor.rules.timeline.Timeline.Ending;
import dev.flexdoctor.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Sets what a launch said and did against its configuration, and decides what explains its end. */
final class PostMortem {
  private final Evidence evidence;
  private final History history;
  private final List<Outcome> configuration;
  private final Timeline timeline;
  private final Names names;
  private final TimeUsedUp timeUsedUp;
  private final Circumstances circumstances;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<Finding> causes = new ArrayList<>();
  private final List<Finding> later = new ArrayList<>();

  PostMortem(Evidence evidence) {
    this.evidence = evidence;
    this.history = requireNonNull(evidence.history());
    this.configuration = Rules.check(evidence);
    this.timeline =
        new Timeline(
            evidence.launch(),
            history,
            evidence.collectedAt(),
            whyLogsMayBeLost(evidence, configuration));
    this.names =
        Names.of(evidence.launch())
            .withProjectNumber(
                Optional.ofNullable(evidence.access())
                    .flatMap(access -> access.project().found())
                    .map(Project::number)
                    .orElse(null));
    this.timeUsedUp =
        new TimeUsedUp(
            timeline,
            names,
            Ranking.only(Found.class, configuration).map(Found::cause).collect(Collectors.toSet()));
    this.circumstances = new Circumstances(history, timeline, names);
  }

  Diagnosis diagnosis() {
    outcomes.addAll(configuration);
    if (timeline.ending() != Ending.SUCCEEDED) {
      StatedCauses.find(evidence, timeline, names).forEach(this::blame);
      circumstances.queueDelay().ifPresent(this::consider);
      if (timeline.ending() == Ending.FAILED && history.saved() == null) {
        outcomes.add(circumstances.storageErrors());
      }
    }
    weighConfiguration();
    if (timeline.ending() == Ending.FAILED && causes.stream().noneMatch(Finding::firm)) {
      weighCircumstances();
    } else if (!explained()) {
      timeUsedUp.lingering().ifPresent(this::blame);
    }

    List<Finding> shown = withoutNoise(Ranking.rank(causes.stream()));
    Set<Cause> blamed = Ranking.causesOf(shown);
    List<Finding> alsoFound =
        Ranking.rank(later.stream().filter(finding -> !blamed.contains(finding.fault().cause())));
    Accounts accounts = Accounts.of(timeline, outcomes, shown, alsoFound);
    return new Narrator(evidence, timeline, names).tell(shown, alsoFound, accounts);
  }

  // Once the cause is known, guesses are noise. Timing leaves room for them.
  private static List<Finding> withoutNoise(List<Finding> ranked) {
    boolean known =
        ranked.stream()
            .limit(1)
            .anyMatch(top -> top.firm() && top.fault().certainty() != Certainty.TIMED);
    return known ? ranked.stream().filter(Finding::firm).toList() : ranked;
  }

  private void weighConfiguration() {
    boolean stated = explained();
    Set<Cause> statedCauses = Ranking.causesOf(causes);
    List<Found> faults =
        Ranking.only(Found.class, outcomes)
            .filter(fault -> !fault.cause().equals(NetworkCauses.LAUNCHER_LOGS_LOST))
            .toList();
    // The launch stopped at its first fault and never met the others.
    Optional<Milestone> firstStop =
        faults.stream()
            .filter(fault -> couldExplain(fault) && isFirm(fault))
            .map(Found::prevents)
            .min(Comparator.naturalOrder());
    for (Found fault : faults) {
      boolean explains =
          couldExplain(fault)
              && !stated
              && firstStop.filter(stop -> stop.compareTo(fault.prevents()) < 0).isEmpty();
      if (statedCauses.contains(fault.cause()) && !explains) {
        support(fault);
      } else if (explains && !isLeftToTheLog(fault)) {
        causes.add(
            new Finding(isFirm(fault) ? Confidence.LIKELY : Confidence.POSSIBLE, withStop(fault)));
      } else {
        asThreatToNextLaunch(fault).ifPresent(later::add);
      }
    }
  }

  // Dataflow usually replaces an entrypoint, so where the log was heard, it decides.
  private boolean isLeftToTheLog(Found fault) {
    return fault.cause().equals(ImageCauses.ENTRYPOINT_OVERRIDDEN) && timeline.unheard().isEmpty();
  }

  private Optional<Finding> asThreatToNextLaunch(Found fault) {
    if (fault.certainty() == Certainty.PROVEN && fault.cause().stage() != Stage.REQUEST) {
      return timeline.reached(fault.prevents())
          ? PassedFaults.asThreat(fault, evidence)
          : Optional.of(new Finding(Confidence.CONFIRMED, fault));
    }
    boolean untried =
        fault.certainty() == Certainty.PRESUMED && !timeline.reached(fault.prevents());
    return untried && !fault.cause().equals(ResultCauses.STORAGE_ERRORS)
        ? Optional.of(new Finding(Confidence.POSSIBLE, fault))
        : Optional.empty();
  }

  // Configuration knows the zone, the rule and the repository, so its fix is the more exact one.
  private void support(Found fault) {
    causes.replaceAll(
        finding -> {
          if (!finding.fault().cause().equals(fault.cause())) {
            return finding;
          }
          Found supported = finding.fault().supportedBy(fault);
          return new Finding(
              finding.confidence(),
              isFirm(fault) && !fault.fix().command().isEmpty()
                  ? supported.withFix(fault.fix())
                  : supported);
        });
  }

  private Found withStop(Found fault) {
    boolean silent =
        fault.prevents() == Milestone.NETWORK_UP
            && timeline.furthestPossible() == Milestone.NETWORK_UP;
    return timeline
        .sinceVmCreation()
        .filter(time -> silent)
        .map(
            time ->
                fault.quoting(
                    new Quote("launcher log", "No line from the VM in " + Words.duration(time))))
        .orElse(fault);
  }

  private boolean couldExplain(Found fault) {
    Milestone prevents = fault.prevents();
    boolean neverTriedToWrite =
        timeUsedUp.busyAtDeadline()
            && fault.cause().stage() != Stage.PROGRAM
            && fault.cause().stage() != Stage.DEPENDENCIES;
    // A fault of the image that usually bites later, such as its user, can also stop it at once.
    boolean failedToStart =
        fault.cause().stage() == Stage.IMAGE
            && timeline.reached(Milestone.IMAGE_PULLED)
            && timeline.launcherStayedSilent();
    return timeline.ending() != Ending.SUCCEEDED
        && !timeline.reached(prevents)
        && (failedToStart || prevents.compareTo(timeline.furthestPossible()) <= 0)
        && !neverTriedToWrite;
  }

  // A launch that is still under way is called doomed only on proof.
  private boolean isFirm(Found fault) {
    return fault.certainty() == Certainty.PROVEN
        || (fault.certainty() == Certainty.PRESUMED && timeline.ending() == Ending.FAILED);
  }

  private void weighCircumstances() {
    circumstances.foreignEntrypoint(evidence.image()).ifPresent(this::blame);
    circumstances.noJobFile().ifPresent(this::blame);
    if (!explained()) {
      timeUsedUp.find().stream().map(this::allowingForRetries).forEach(this::blame);
    }
    if (!explained() && history.saved() == null) {
      consider(circumstances.transientFailure(restIsRuledOut()));
    }
  }

  // A program that cannot write retries in silence, which looks just like a slow one.
  private Found allowingForRetries(Found fault) {
    boolean writingInDoubt =
        configuration.stream()
            .filter(outcome -> outcome.cause().equals(ResultCauses.STAGING_ACCESS_DENIED))
            .anyMatch(outcome -> !(outcome instanceof Outcome.RuledOut));
    boolean mayBeRetrying =
        writingInDoubt
            && !timeline.reached(Milestone.OBJECT_WRITTEN)
            && !timeUsedUp.busyAtDeadline();
    return mayBeRetrying && fault.cause().equals(ProgramCauses.PROGRAM_TOO_SLOW)
        ? fault.atMost(Certainty.SUSPECTED)
        : fault;
  }

  private boolean restIsRuledOut() {
    boolean suspectUnread = !Accounts.unreadSuspects(timeline, configuration).isEmpty();
    return causes.isEmpty()
        && !suspectUnread
        && !timeline.transcript().has(Marker.PROGRAM_FAILED, Marker.LAUNCHER_ERROR)
        && later.stream().noneMatch(Finding::firm);
  }

  private void consider(Outcome outcome) {
    if (outcome instanceof Found fault) {
      blame(fault);
    } else {
      outcomes.add(outcome);
    }
  }

  private void blame(Found fault) {
    Confidence confidence =
        switch (fault.certainty()) {
          case STATED -> Confidence.CONFIRMED;
          case PROVEN, PRESUMED, TIMED -> Confidence.LIKELY;
          case SUSPECTED -> Confidence.POSSIBLE;
        };
    causes.add(new Finding(confidence, fault));
  }

  private boolean explained() {
    return causes.stream().anyMatch(Finding::endsLaunch);
  }

  private static Optional<Gap> whyLogsMayBeLost(Evidence evidence, List<Outcome> configuration) {
    Optional<Gap> lost =
        Ranking.only(Found.class, configuration)
            .filter(fault -> fault.cause().equals(NetworkCauses.LAUNCHER_LOGS_LOST))
            .findFirst()
            .map(fault -> Gap.undecided(fault.summary(), fault.fix().command()));
    return lost.or(() -> Optional.ofNullable(evidence.logSettings()).flatMap(Fact::gap));
  }
}
