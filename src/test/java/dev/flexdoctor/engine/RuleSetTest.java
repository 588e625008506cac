package dev.flexdoctor.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.Certainty;
import dev.flexdoctor.catalogue.VmCauses;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.Part;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What follows from a rule's declaration, for a part of the evidence that only this test knows. */
class RuleSetTest {
  private static final Part<Boolean> KEY_USABLE = Part.of("keyUsable", Boolean.class);
  private static final Cause CAUSE = VmCauses.KMS_KEY_DENIED;
  private static final Gap OFFLINE = Gap.notGiven("Offline", "");

  private final Evidence nothing = Evidence.of(Launch.UNKNOWN, Instant.EPOCH);
  private final RuleSet rules =
      RuleSet.of(
          Rule.deciding(CAUSE)
              .needing(KEY_USABLE)
              .by(
                  input ->
                      List.of(
                          input.get(KEY_USABLE)
                              ? new Outcome.RuledOut(CAUSE, "usable")
                              : input.found(CAUSE, Certainty.PROVEN, "denied"))));

  @Test
  void aRuleRunsOnWhatItNeedsAndIsNotCheckedWhenThatIsUnread() {
    assertThat(rules.checkConfiguration(nothing)).isEmpty();
    assertThat(rules.checkConfiguration(nothing.with(KEY_USABLE, true)))
        .containsExactly(new Outcome.RuledOut(CAUSE, "usable"));
    assertThat(rules.checkConfiguration(nothing.withFact(KEY_USABLE, Fact.unavailable(OFFLINE))))
        .containsExactly(new Outcome.NotChecked(CAUSE, OFFLINE));
  }

  @Test
  void aFaultOutweighsADoubtWhichOutweighsAClearance() {
    Outcome clear = new Outcome.RuledOut(CAUSE, "usable");
    Outcome open = new Outcome.NotChecked(CAUSE, OFFLINE);
    RuleInput input = RuleInput.of(nothing);
    Outcome guess = input.found(CAUSE, Certainty.SUSPECTED, "guess", new Quote("a", "1"));
    Outcome proof = input.found(CAUSE, Certainty.PROVEN, "proof", new Quote("b", "2"));

    assertThat(RuleOutcomes.settle(List.of(clear, open, open))).containsExactly(open);
    assertThat(RuleOutcomes.settle(List.of(clear, guess, open, proof)))
        .containsExactly(
            input.found(
                CAUSE,
                Certainty.PROVEN,
                "proof (and 1 more)",
                new Quote("b", "2"),
                new Quote("a", "1")));
  }
}
