package dev.flexdoctor.text;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/**
 * Something that the user gave cannot be used. The message is the one line that they see (exit 2).
 */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadInput(String message) {
    super(message);
  }

  public BadInput(String message, Throwable cause) {
    super(message, cause);
  }

  public static BadInput unreadable(Object file, IOException cause) {
    String why =
        cause instanceof NoSuchFileException
            ? "no such file or folder"
            : cause instanceof AccessDeniedException
                ? "permission denied"
                : String.valueOf(cause.getMessage());
    return new BadInput(file + ": " + why, cause);
  }
}
