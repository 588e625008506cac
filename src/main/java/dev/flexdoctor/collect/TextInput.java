package dev.flexdoctor.collect;

import static java.util.Objects.requireNonNullElse;

import dev.flexdoctor.text.BadInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** Turns a user's bytes into text: UTF-8, or what a byte order mark says. */
public final class TextInput {
  private TextInput() {}

  public static Reader reader(InputStream bytes) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(marked, requireNonNullElse(marked.getBOMCharsetName(), "UTF-8"));
  }

  /** Reads a whole file, or refuses it in one line. */
  public static String read(Path file, int maxMegabytes) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return read(file.toString(), bytes, maxMegabytes);
    } catch (IOException e) {
      throw BadInput.unreadable(file, e);
    }
  }

  public static String read(String file, InputStream bytes, int maxMegabytes) {
    try {
      return IOUtils.toString(reader(file, bytes, maxMegabytes));
    } catch (IOException e) {
      throw BadInput.unreadable(file, e);
    }
  }

  /** Reading on past the limit throws a {@link BadInput}. */
  public static Reader reader(String file, InputStream bytes, int maxMegabytes) throws IOException {
    return reader(
        BoundedInputStream.builder()
            .setInputStream(bytes)
            .setMaxCount(maxMegabytes * 1_000_000L + 1)
            .setOnMaxCount(
                (max, count) -> {
                  throw new BadInput(file + ": larger than the limit of " + maxMegabytes + " MB");
                })
            .get());
  }
}
