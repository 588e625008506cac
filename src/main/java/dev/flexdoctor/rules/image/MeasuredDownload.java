package dev.flexdoctor.rules.image;

import static dev.flexdoctor.catalogue.DependencyCauses.REQUIREMENTS_INSTALL_FAILED;
import static dev.flexdoctor.catalogue.DependencyCauses.REQUIREMENTS_TOO_SLOW;
import static dev.flexdoctor.evidence.image.PipRun.PIP_RUN;

import dev.flexdoctor.catalogue.Certainty;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.engine.Rule;
import dev.flexdoctor.engine.RuleInput;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.image.PipRun;
import dev.flexdoctor.text.Words;
import java.time.Duration;
import java.util.List;

/** Judges a pip download that was timed on this machine. */
public final class MeasuredDownload {
  public static final Rule RULE =
      Rule.deciding(REQUIREMENTS_TOO_SLOW, REQUIREMENTS_INSTALL_FAILED)
          .needing(PIP_RUN)
          .by(MeasuredDownload::check);

  private MeasuredDownload() {}

  private static List<Outcome> check(RuleInput input) {
    PipRun run = input.get(PIP_RUN);
    Integer exitCode = run.exitCode();
    if (exitCode != null && exitCode != 0) {
      // This machine's Python, platform and network are not the launcher's.
      return List.of(
          input.found(
              REQUIREMENTS_INSTALL_FAILED,
              Certainty.SUSPECTED,
              "pip download failed on this machine",
              new Quote("pip", run.lastLine())),
          new Outcome.NotChecked(
              REQUIREMENTS_TOO_SLOW,
              new Gap(Gap.Kind.FAILED, "pip failed before it could be timed", "")));
    }
    String took =
        "pip download "
            + (exitCode == null ? "was still running after " : "took ")
            + Words.duration(run.took());
    Duration limit = input.launch().timeLimit();
    // The VM's start and the pull need their share.
    return List.of(
        run.took().compareTo(limit.dividedBy(2)) < 0
            ? new Outcome.RuledOut(REQUIREMENTS_TOO_SLOW, took)
            : input.found(
                REQUIREMENTS_TOO_SLOW,
                exitCode == null ? Certainty.PROVEN : Certainty.SUSPECTED,
                took + ", and a launch has " + Words.duration(limit),
                new Quote("this machine", run.command())));
  }
}
