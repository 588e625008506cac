package dev.flexdoctor.engine;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.flexdoctor.catalogue.Milestone;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Outcome.Found;
import dev.flexdoctor.diagnosis.Outcome.NotChecked;
import dev.flexdoctor.diagnosis.Outcome.RuledOut;
import dev.flexdoctor.diagnosis.Quote;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reduces what one rule said, so that a rule can simply list all that it sees. */
final class RuleOutcomes {
  private static final int MAX_QUOTES = 20;

  private RuleOutcomes() {}

  /** For each cause: its faults, or else what was not checked, or else why it is ruled out. */
  static List<Outcome> settle(List<? extends Outcome> outcomes) {
    return outcomes.stream()
        .collect(groupingBy(Outcome::cause, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .flatMap(RuleOutcomes::ofOneCause)
        .toList();
  }

  private static Stream<Outcome> ofOneCause(List<? extends Outcome> outcomes) {
    Map<Milestone, List<Found>> faults =
        Outcome.only(Found.class, outcomes)
            .collect(groupingBy(Found::prevents, LinkedHashMap::new, toList()));
    if (!faults.isEmpty()) {
      return faults.values().stream().map(RuleOutcomes::merge);
    }
    List<Outcome> open =
        Outcome.only(NotChecked.class, outcomes).<Outcome>map(gap -> gap).distinct().toList();
    String reasons =
        Outcome.only(RuledOut.class, outcomes)
            .map(RuledOut::reason)
            .distinct()
            .collect(joining("; "));
    return open.isEmpty()
        ? Stream.of(new RuledOut(outcomes.get(0).cause(), reasons))
        : open.stream();
  }

  /** The surest fault, with the evidence of all. */
  private static Found merge(List<Found> faults) {
    if (faults.size() == 1) {
      return faults.get(0);
    }
    List<Found> surestFirst =
        faults.stream().sorted(Comparator.comparing(Found::certainty)).toList();
    List<Quote> quotes =
        surestFirst.stream().flatMap(fault -> fault.evidence().stream()).distinct().toList();
    Found first = surestFirst.get(0);
    return first
        .summarized(
            first.summary() + (quotes.size() > 1 ? " (and " + (quotes.size() - 1) + " more)" : ""))
        .withEvidence(quotes.stream().limit(MAX_QUOTES));
  }
}
