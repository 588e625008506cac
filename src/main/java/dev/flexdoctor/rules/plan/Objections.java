package dev.flexdoctor.rules.plan;

import static java.util.Objects.requireNonNullElse;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.catalogue.Names;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Outcome.Certainty;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.SourceLocation;
import dev.flexdoctor.text.Printable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what a rule holds against one cause, so that it makes one finding. */
final class Objections {
  /** The fix is ready to show, and null where the catalogue's applies. */
  private record Objection(
      Certainty certainty,
      String summary,
      Quote quote,
      @Nullable Fix fix,
      @Nullable SourceLocation place) {}

  private static final int MAX_QUOTES = 20;
  private static final int MAX_QUOTE_LENGTH = 300;

  private final Cause cause;
  private final List<Objection> objections = new ArrayList<>();
  private final Set<Gap> gaps = new LinkedHashSet<>();

  Objections(Cause cause) {
    this.cause = cause;
  }

  void add(Certainty certainty, String summary, Quote quote, @Nullable Fix fix) {
    add(certainty, summary, quote, fix, null);
  }

  void add(
      Certainty certainty,
      String summary,
      Quote quote,
      @Nullable Fix fix,
      @Nullable SourceLocation place) {
    Quote brief = new Quote(quote.source(), Printable.shorten(quote.text(), MAX_QUOTE_LENGTH));
    objections.add(
        new Objection(certainty, Printable.shorten(summary, MAX_QUOTE_LENGTH), brief, fix, place));
  }

  void open(Gap gap) {
    gaps.add(gap);
  }

  /** The value, noting the gap if there is none. */
  <T> Optional<T> read(Fact<T> fact) {
    fact.gap().ifPresent(this::open);
    return fact.found();
  }

  /** The gravest objection, with the evidence of all. */
  Optional<Outcome> finding(Names names) {
    objections.sort(Comparator.comparing(Objection::certainty));
    return objections.stream()
        .findFirst()
        .map(
            first -> {
              List<Quote> quotes = objections.stream().map(Objection::quote).distinct().toList();
              String others = quotes.size() > 1 ? " (and " + (quotes.size() - 1) + " more)" : "";
              return Outcome.Found.of(
                      cause,
                      first.certainty(),
                      first.summary() + others,
                      names,
                      quotes.subList(0, Math.min(quotes.size(), MAX_QUOTES)))
                  .withFix(requireNonNullElse(first.fix(), names.fill(cause.fix())))
                  .at(first.place());
            });
  }

  /** The finding, or else what is open, or else that the cause is ruled out for this reason. */
  List<Outcome> outcomes(Names names, String allClear) {
    return finding(names)
        .map(List::of)
        .orElseGet(
            () ->
                gaps.isEmpty()
                    ? List.of(new Outcome.RuledOut(cause, allClear))
                    : gaps.stream()
                        .<Outcome>map(gap -> new Outcome.NotChecked(cause, gap))
                        .toList());
  }
}
