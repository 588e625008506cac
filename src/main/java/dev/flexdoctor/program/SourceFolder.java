package dev.flexdoctor.program;

import java.util.List;

/** A folder of the user's, which is read in place of the image's program. */
public interface SourceFolder extends FileTree {
  /** Shortest first. */
  List<String> endingIn(String suffix);
}
