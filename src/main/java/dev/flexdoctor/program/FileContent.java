package dev.flexdoctor.program;

import dev.flexdoctor.evidence.Fact;
import java.io.IOException;
import java.io.InputStream;
import java.util.jar.JarFile;

/** A file that a {@link FileTree} has opened. Whoever implements it does the I/O. */
public interface FileContent {
  InputStream bytes() throws IOException;

  JarFile jar() throws IOException;

  /** Unavailable if it is binary or too long, for a reason that calls it by the given name. */
  Fact<String> text(String shownAs);
}
