package dev.flexdoctor.rules.plan;

import static java.util.Objects.requireNonNull;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.RequestCauses;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Verdict;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.SourceLocation;
import dev.flexdoctor.evidence.plan.Plan;
import dev.flexdoctor.rules.Doctor;
import dev.flexdoctor.rules.Rules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges planned launches. */
public final class Preflight {
  private Preflight() {}

  /** One diagnosis for any number of launches. */
  public static Diagnosis judge(List<Evidence> launches, Set<Cause> skipped, boolean strict) {
    if (launches.isEmpty()) {
      return Diagnosis.of(
              Verdict.HEALTHY, "Preflight: the plan launches no Flex Template job", Launch.UNKNOWN)
          .build();
    }
    List<Diagnosis> each =
        launches.stream().map(evidence -> judge(evidence, skipped, strict)).toList();
    return each.size() == 1 ? each.get(0) : SeveralJobs.merge(launches, each);
  }

  private static Diagnosis judge(Evidence evidence, Set<Cause> skipped, boolean strict) {
    Plan plan = requireNonNull(evidence.plan());
    List<Outcome> outcomes =
        Rules.check(evidence).stream()
            .filter(outcome -> !skipped.contains(outcome.cause()))
            .map(outcome -> PendingCauses.apply(outcome, plan.pending()))
            .map(outcome -> placed(outcome, plan.request().origin()))
            .toList();
    String name = nameOf(evidence);
    Diagnosis judged =
        Doctor.judge(
            name.isEmpty() ? "Preflight" : "Preflight of " + name, evidence, outcomes, strict);
    Optional<Gap> essential =
        plan.target()
            .gap()
            .or(
                () ->
                    plan.template()
                        .spec()
                        .gap()
                        .filter(gap -> !skipped.contains(RequestCauses.TEMPLATE_SPEC_UNREADABLE)))
            .filter(Gap::unread)
            .or(() -> firstCutShort(outcomes));
    if (essential.isEmpty() || judged.verdict() == Verdict.CAUSE_FOUND) {
      return judged;
    }
    return judged.toBuilder()
        .verdict(Verdict.INCONCLUSIVE)
        .headline(
            judged.headline().replace("no fault found", "inconclusive")
                + ". "
                + essential.get().reason())
        .build();
  }

  /** To pass what there was no time to read would pass every slow day's faults. */
  private static Optional<Gap> firstCutShort(List<Outcome> outcomes) {
    return outcomes.stream()
        .flatMap(
            outcome ->
                outcome instanceof Outcome.NotChecked open ? Stream.of(open.gap()) : Stream.empty())
        .filter(Gap::cutShort)
        .findFirst();
  }

  /** A fault that is in no file of the user's points at the one that describes the launch. */
  private static Outcome placed(Outcome outcome, @Nullable SourceLocation origin) {
    return origin != null
            && outcome instanceof Outcome.Found fault
            && Optional.ofNullable(fault.location()).filter(SourceLocation::isLocal).isEmpty()
        ? fault.at(origin)
        : outcome;
  }

  static String nameOf(Evidence evidence) {
    String address = requireNonNull(evidence.plan()).request().address();
    String name = evidence.launch().jobName();
    if (name == null) {
      return address;
    }
    return address.isEmpty() ? name : name + " (" + address + ")";
  }
}
