package dev.flexdoctor.logs.forms;

import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Shows a parser objects that stand anywhere in a text as the elements of one array. A parser for
 * each object would allocate four times the size of an export.
 */
final class JsonObjects extends Reader {
  private final Reader text;
  private final JsonReader parser = new JsonReader(this);
  private boolean begun;
  private boolean separatorDue;

  JsonObjects(Reader text) {
    this.text = text;
    parser.setNestingLimit(Entries.MAX_NESTING + 1);
  }

  /** The parser, before the object at which the text stands. The last one must have been whole. */
  JsonReader next() throws IOException {
    separatorDue = true;
    if (!begun) {
      parser.beginArray();
      begun = true;
    }
    return parser;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (!separatorDue) {
      return text.read(target, offset, length);
    }
    separatorDue = false;
    target[offset] = begun ? ',' : '[';
    return 1;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
