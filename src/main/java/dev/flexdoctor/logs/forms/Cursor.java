package dev.flexdoctor.logs.forms;

import dev.flexdoctor.text.BadInput;
import java.io.IOException;
import java.io.Reader;

/** A place in a file's text, which can go back to the start of the record that is being read. */
public final class Cursor extends Reader {
  /** Cloud Logging's own limit is 256 KB. */
  static final int MAX_RECORD_CHARS = 8_000_000;

  private final Reader source;
  private char[] buffer = new char[1 << 16];
  private int recordStart;
  private int position;
  private int limit;

  public Cursor(Reader source) {
    this.source = source;
  }

  static BadInput recordTooLong() {
    return new BadInput(
        "a line or entry is longer than the limit of " + MAX_RECORD_CHARS / 1_000_000 + " MB");
  }

  void beginRecord() {
    recordStart = position;
  }

  void rewind() {
    position = recordStart;
  }

  /** The next character, or -1 at the end. */
  int peek() throws IOException {
    return position < limit || fill() ? buffer[position] : -1;
  }

  /** Up to this many of the next characters. */
  String peek(int count) throws IOException {
    boolean more = true;
    while (more && limit - position < count) {
      more = fill();
    }
    return new String(buffer, position, Math.min(count, limit - position));
  }

  /** Passes over characters that have been peeked at. */
  void advance(int count) {
    position += count;
  }

  /** The rest of the line, without its end. */
  String line() throws IOException {
    int length = 0;
    while ((position + length < limit || fill())
        && buffer[position + length] != '\n'
        && buffer[position + length] != '\r') {
      length++;
    }
    String line = new String(buffer, position, length);
    position += length;
    if (peek() == '\r') {
      position++;
    }
    if (peek() == '\n') {
      position++;
    }
    return line;
  }

  /** Stops after each closing brace, so that a JSON parser takes nothing beyond its object. */
  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (peek() < 0) {
      return -1;
    }
    char[] chars = buffer;
    int stop = Math.min(limit, position + length);
    int end = position;
    while (end < stop - 1 && chars[end] != '}') {
      end++;
    }
    int count = Math.min(length, end + 1 - position);
    System.arraycopy(chars, position, target, offset, count);
    position += count;
    return count;
  }

  private boolean fill() throws IOException {
    if (limit == buffer.length) {
      int kept = limit - recordStart;
      if (kept > MAX_RECORD_CHARS) {
        throw recordTooLong();
      }
      char[] next = kept > buffer.length / 2 ? new char[buffer.length * 2] : buffer;
      System.arraycopy(buffer, recordStart, next, 0, kept);
      buffer = next;
      position -= recordStart;
      limit = kept;
      recordStart = 0;
    }
    int count = source.read(buffer, limit, buffer.length - limit);
    limit += Math.max(0, count);
    return count > 0;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
