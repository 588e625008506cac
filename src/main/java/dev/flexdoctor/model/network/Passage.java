package dev.flexdoctor.model.network;

import static java.util.Objects.requireNonNullElse;

import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.model.Answer;
import org.jspecify.annotations.Nullable;

/**
 * Whether traffic gets past routes or a firewall.
 *
 * @param because stands alone, and names the deciding rule
 * @param doubt what keeps it from being open or blocked
 * @param denial the first firewall rule that stands in the way
 */
public record Passage(
    State state, String because, @Nullable Gap doubt, Firewall.@Nullable Denial denial) {
  /** From best to worst. */
  public enum State {
    OPEN,
    UNKNOWN,
    /** Blocked, unless a rule applies that may or may not. */
    SUSPECT,
    /** Blocked as far as can be seen: for some of the addresses, or for all the likely ones. */
    PRESUMED_BLOCKED,
    BLOCKED
  }

  static Passage open(String because) {
    return new Passage(State.OPEN, because, null, null);
  }

  static Passage blocked(String because) {
    return new Passage(State.BLOCKED, because, null, null);
  }

  static Passage unknown(Gap gap) {
    return new Passage(State.UNKNOWN, gap.reason(), gap, null);
  }

  public Passage doubted(State weaker, Gap why) {
    return new Passage(weaker, because, why, denial);
  }

  /** The same, short of proof. */
  public Passage unproven() {
    return state == State.BLOCKED
        ? new Passage(State.PRESUMED_BLOCKED, because, doubt, denial)
        : this;
  }

  /** The worse of the two, and this one if they are level. */
  public Passage and(Passage other) {
    return other.state.compareTo(state) > 0 ? other : this;
  }

  public boolean looksBlocked() {
    return state.compareTo(State.SUSPECT) >= 0;
  }

  public Gap gap() {
    return requireNonNullElse(doubt, Gap.undecided(because, ""));
  }

  public Answer answer() {
    return switch (state) {
      case OPEN -> new Answer.Yes(because);
      case BLOCKED -> new Answer.No(because);
      case UNKNOWN -> new Answer.Unknown(gap());
      case SUSPECT, PRESUMED_BLOCKED ->
          new Answer.Unknown(doubt == null ? gap() : doubt.after(because));
    };
  }
}
