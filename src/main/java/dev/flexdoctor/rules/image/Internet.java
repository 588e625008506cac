package dev.flexdoctor.rules.image;

import static dev.flexdoctor.evidence.image.ImageEvidence.IMAGE;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Outcome.Found;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.engine.RuleInput;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.model.Answer;
import dev.flexdoctor.rules.network.Egress;
import java.util.function.Function;

/** Judges a download from the public internet, which Private Google Access does not reach. */
final class Internet {
  private Internet() {}

  /** The function makes the finding from the reason why there is no way out. */
  static Outcome needed(Cause cause, RuleInput input, Function<Quote, Found> finding) {
    Answer way = Egress.toInternet(input.evidence());
    if (way instanceof Answer.Yes open) {
      return new Outcome.RuledOut(cause, open.because());
    }
    if (way instanceof Answer.No closed) {
      return input.get(IMAGE).dependencies().proxy()
          ? new Outcome.NotChecked(
              cause, Gap.undecided("The image sends its downloads through a proxy", ""))
          : finding.apply(new Quote("network", closed.because()));
    }
    return new Outcome.NotChecked(cause, ((Answer.Unknown) way).gap());
  }
}
