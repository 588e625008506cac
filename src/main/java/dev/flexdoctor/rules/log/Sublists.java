package dev.flexdoctor.rules.log;

import java.util.List;

/** The ends of lists. */
final class Sublists {
  private Sublists() {}

  static <T> List<T> last(List<T> list, int atMost) {
    return list.subList(Math.max(0, list.size() - atMost), list.size());
  }
}
