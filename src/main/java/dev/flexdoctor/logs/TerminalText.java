package dev.flexdoctor.logs;

import com.google.common.base.Splitter;
import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Undoes what a terminal or a serial port did to a program's output. */
public final class TerminalText {
  /** Cloud Logging writes the serial port's escape character out. */
  private static final Pattern COLOUR =
      Pattern.compile("(?:\\e|\\\\x1b|\\\\033)\\[[0-9;?]{0,40}+[A-Za-z]");

  private static final Splitter SERIAL_LINES =
      Splitter.onPattern("(?:\\\\r)?\\\\r\\\\n|\\r?\\n").omitEmptyStrings();

  private TerminalText() {}

  /** Without colour codes, and with plain line ends. */
  public static String plain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\033' || c == '\r' || c == '\\') {
        return COLOUR.matcher(text).replaceAll("").replace("\r\n", "\n");
      }
    }
    return text;
  }

  /** A serial record holds several lines. Any other record is returned as it is. */
  public static Stream<LogLine> splitSerial(LogLine record) {
    return record.stream() == LogStream.SERIAL
        ? SERIAL_LINES.splitToStream(record.text()).map(record::withText)
        : Stream.of(record);
  }
}
