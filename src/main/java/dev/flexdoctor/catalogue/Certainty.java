package dev.flexdoctor.catalogue;

/** How sure a rule is that a fault exists, surest first. The engine turns it into a confidence. */
public enum Certainty {
  /** The launch's own output states it. */
  STATED,
  /** Configuration proves that a launch would fail, which blocks a preflight. */
  PROVEN,
  /**
   * All that could be read shows the fault, as when no grant is visible and a folder is unreadable.
   * It warns in a preflight, and is likely if a launch failed at that point.
   */
  PRESUMED,
  /** Only timing shows it. */
  TIMED,
  /** It may not matter, and is never more than possible. */
  SUSPECTED;

  public boolean isAtLeast(Certainty other) {
    return compareTo(other) <= 0;
  }

  public Certainty atMost(Certainty limit) {
    return isAtLeast(limit) ? limit : this;
  }
}
