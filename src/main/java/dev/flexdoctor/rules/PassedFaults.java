package dev.flexdoctor.rules;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.ImageCauses;
import dev.flexdoctor.catalogue.ResultCauses;
import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.catalogue.VmCauses;
import dev.flexdoctor.diagnosis.Confidence;
import dev.flexdoctor.diagnosis.Finding;
import dev.flexdoctor.diagnosis.Outcome.Found;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.ImageName;
import dev.flexdoctor.evidence.history.ConfigChange;
import dev.flexdoctor.evidence.history.ConfigChange.Subject;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Judges a fault that today's configuration proves, at a point that this launch got past. Either
 * the setting has changed since, or something unseen allows the launch and the proof is wrong.
 */
final class PassedFaults {
  /** That a thing is gone or switched off leaves no room for a mistake. */
  private static final Set<Cause> PLAIN_FACTS =
      Set.of(
          ImageCauses.IMAGE_NOT_FOUND, VmCauses.SERVICE_ACCOUNT_UNUSABLE, VmCauses.SUBNET_INVALID);

  private static final Set<Cause> OF_ACCESS =
      Set.of(
          ResultCauses.STAGING_ACCESS_DENIED,
          ImageCauses.IMAGE_PULL_DENIED,
          VmCauses.SHARED_VPC_DENIED);

  private PassedFaults() {}

  /** Whether the admin activity log would show a change that brought it about. */
  static boolean isLogged(Cause cause) {
    return subjectOf(cause).isPresent();
  }

  /** Empty if the launch refutes it. */
  static Optional<Finding> asThreat(Found fault, Evidence evidence) {
    if (PLAIN_FACTS.contains(fault.cause())) {
      return Optional.of(new Finding(Confidence.CONFIRMED, fault));
    }
    Optional<Subject> subject = subjectOf(fault.cause());
    Optional<List<ConfigChange>> changes =
        Optional.ofNullable(evidence.changes()).flatMap(Fact::found);
    if (subject.isPresent() && changes.isPresent()) {
      return changes.get().stream()
          .filter(change -> change.subject() == subject.get())
          .findFirst()
          .map(change -> new Finding(Confidence.CONFIRMED, fault.quoting(quote(change))));
    }
    boolean sameImage =
        subject.isEmpty() && evidence.launch().imageName().filter(ImageName::isPinned).isPresent();
    Quote passed =
        new Quote(
            "timeline",
            "This launch got past that point, so it holds only if that has changed since");
    return sameImage
        ? Optional.empty()
        : Optional.of(new Finding(Confidence.POSSIBLE, fault.quoting(passed)));
  }

  private static Quote quote(ConfigChange change) {
    return new Quote(
        "audit log, " + change.time().truncatedTo(ChronoUnit.SECONDS),
        "The latest change since the launch is " + change.method() + " on " + change.resource());
  }

  private static Optional<Subject> subjectOf(Cause cause) {
    if (OF_ACCESS.contains(cause)) {
      return Optional.of(Subject.ACCESS);
    }
    return cause.stage() == Stage.NETWORK ? Optional.of(Subject.NETWORK) : Optional.empty();
  }
}
