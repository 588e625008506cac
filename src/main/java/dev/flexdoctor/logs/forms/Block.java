package dev.flexdoctor.logs.forms;

import dev.flexdoctor.logs.EntryBuilder;

/** An entry that spans lines, as it is being read. */
interface Block {
  /** False if the line does not belong to the entry. */
  boolean take(String line);

  /** What has been read, also of an entry that was cut off. */
  EntryBuilder finish();
}
