package dev.flexdoctor.rules.log;

import static java.util.Objects.requireNonNullElse;

import dev.flexdoctor.catalogue.Catalogue;
import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.Certainty;
import dev.flexdoctor.catalogue.ResourceNames;
import dev.flexdoctor.catalogue.Signature;
import dev.flexdoctor.catalogue.SignatureScope;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.logs.LogEvent;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A signature that matched some text of an entry. */
record Hit(LogEvent entry, String text, Catalogue.Match match) {
  static Optional<Hit> in(LogEvent entry, String text, SignatureScope... scopes) {
    return Catalogue.match(text, Set.of(scopes)).map(match -> new Hit(entry, text, match));
  }

  Cause cause() {
    return match.cause();
  }

  boolean shows(Cause cause) {
    return cause().equals(cause);
  }

  boolean ranks(Signature.Precedence precedence) {
    return match.signature().precedence() == precedence;
  }

  Quote quote() {
    return entry.quote(text, match.at());
  }

  ResourceNames names(ResourceNames known) {
    return match.signature().namesIn(Catalogue.flatten(text), known);
  }

  /** The finding, no surer than the signature or the limit. */
  Outcome.Found found(ResourceNames known, Certainty atMost, List<Quote> evidence) {
    Signature signature = match.signature();

    ResourceNames names = names(known);
    String summary =
        signature.summary() != null && names.completes(signature.summary())
            ? names.fill(signature.summary())
            : cause().title();
    return Outcome.Found.of(cause(), signature.certainty().atMost(atMost), summary, names, evidence)
        .withFix(names.fill(requireNonNullElse(signature.fix(), cause().fix())));
  }
}
