package dev.flexdoctor.model.iam;

import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.access.Resource;
import java.util.List;

/** The answer to a {@link Question}, with what decided it. */
public sealed interface Decision {
  record Granted(String because) implements Decision {}

  /** A deny rule applies, whatever is granted. */
  record Denied(Resource attachedTo, String policy) implements Decision {}

  /**
   * Nothing that was read grants the permission.
   *
   * @param notes what was read, and the bindings that come close
   */
  record NotGranted(Doubt doubt, List<Note> notes) implements Decision {}

  record Unknown(Gap gap) implements Decision {}

  /** How the permission could be held all the same. */
  enum Doubt {
    NONE,
    /** Policies above the project, or those of managed folders, could not be read. */
    UNREAD_POLICIES,
    /** It is granted to a group that the account may be in. */
    MEMBERSHIP
  }

  record Note(String source, String text) {}

  /** Whether someone who sees more, such as Policy Troubleshooter, could change it. */
  default boolean open() {
    return this instanceof Unknown
        || (this instanceof NotGranted missing && missing.doubt() != Doubt.NONE);
  }
}
