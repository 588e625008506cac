package dev.flexdoctor.collect;

import dev.flexdoctor.text.BadInput;
import dev.flexdoctor.text.Printable;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the ids of the error groups that the user wants hidden. */
public final class MutedGroups {
  private static final int MAX_FILE_MEGABYTES = 5;
  private static final Pattern ID = Pattern.compile("\\p{XDigit}{10}");

  private MutedGroups() {}

  /**
   * A file holds an id at the start of each line. The rest of a line, or one after #, is a note.
   */
  public static Set<String> of(List<String> ids, List<Path> files) {
    Set<String> muted = new HashSet<>();
    ids.forEach(id -> muted.add(checked(id.strip(), "--mute")));
    for (Path file : files) {
      List<String> lines = TextInput.read(file, MAX_FILE_MEGABYTES).lines().toList();
      for (int i = 0; i < lines.size(); i++) {
        String id = lines.get(i).strip().split("[\\s#]", 2)[0];
        if (!id.isEmpty()) {
          muted.add(checked(id, file + ", line " + (i + 1)));
        }
      }
    }
    return muted;
  }

  private static String checked(String id, String where) {
    if (!ID.matcher(id).matches()) {
      throw new BadInput(
          where
              + ": '"
              + Printable.shorten(id, 40)
              + "' is not a group id; errors prints one before each group");
    }
    return id.toLowerCase(Locale.ROOT);
  }
}
