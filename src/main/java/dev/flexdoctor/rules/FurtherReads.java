package dev.flexdoctor.rules;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.ImageCauses;
import dev.flexdoctor.catalogue.ProgramCauses;
import dev.flexdoctor.catalogue.RequestCauses;
import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.diagnosis.Confidence;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.diagnosis.Finding;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Verdict;
import dev.flexdoctor.evidence.image.ImageEvidence;
import java.util.Set;

/** Says, from a diagnosis of what has been read, whether a costly read could still change it. */
public final class FurtherReads {
  private static final Set<Cause> LAYERS_CANNOT_TELL =
      Set.of(
          RequestCauses.LAUNCH_QUEUE_DELAY,
          ImageCauses.IMAGE_TOO_LARGE,
          ProgramCauses.PROGRAM_DOES_NOT_EXIT);

  private FurtherReads() {}

  public static boolean isUnexplained(Diagnosis soFar) {
    return soFar.verdict() != Verdict.HEALTHY
        && soFar.causes().stream().noneMatch(cause -> cause.confidence() == Confidence.CONFIRMED);
  }

  /** Layers can be gigabytes. They are read only when what is in them may be the first cause. */
  public static boolean needsLayers(Diagnosis soFar) {
    Stage stop = soFar.stoppedAt();
    return isUnexplained(soFar)
        && stop != Stage.VM
        && stop != Stage.NETWORK
        && stop != Stage.RESULT
        && soFar.causes().stream()
            .filter(Finding::firm)
            .allMatch(cause -> mayBeOutranked(cause.fault(), soFar));
  }

  // Configuration outranks timing, and an earlier fault a later one.
  private static boolean mayBeOutranked(Outcome.Found fault, Diagnosis soFar) {
    return !LAYERS_CANNOT_TELL.contains(fault.cause())
        && (fault.certainty() == Outcome.Certainty.TIMED
            || soFar.notChecked().stream()
                .anyMatch(
                    open ->
                        open.gap().equals(ImageEvidence.NOT_OPENED)
                            && open.cause().prevents().compareTo(fault.prevents()) < 0));
  }

  /** Whether today's network or grants would have stopped the launch at a point that it passed. */
  public static boolean needsChanges(Diagnosis soFar) {
    return soFar.alsoFound().stream()
        .anyMatch(
            threat ->
                !threat.firm()
                    && threat.fault().certainty() == Outcome.Certainty.PROVEN
                    && PassedFaults.isLogged(threat.fault().cause()));
  }
}
