package dev.flexdoctor.logs.forms;

import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.flexdoctor.logs.EntryBuilder;
import dev.flexdoctor.logs.EntryField;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An entry with a field on each line: Logs Explorer's expanded view, which is not JSON, or indented
 * JSON that no longer parses. Nodes may be collapsed and braces missing.
 */
final class ExpandedBlock implements Block {
  /** Keys that stand only at an entry's top level. */
  static final String TOP_KEYS =
      "insertId|jsonPayload|logName|protoPayload|receiveTimestamp|textPayload";

  private static final Pattern TOP_KEY = Pattern.compile(TOP_KEYS);
  private static final Pattern FIELD =
      Pattern.compile("\\s*+(\"?)([\\w@./-]++)\\1 ?: *+([\"{\\[].*|[\\w.+-]++,?)", Pattern.DOTALL);
  private static final Pattern BRACKET = Pattern.compile("[{}\\]],?");

  private final EntryBuilder entry = new EntryBuilder();
  private final Set<String> topKeys = new HashSet<>();
  private final Deque<Optional<EntryField.Node>> open = new ArrayDeque<>();

  /** The Explorer does not escape quotes or line breaks, so a string's end shows only later. */
  private final StringBuilder string = new StringBuilder();

  private EntryField.@Nullable Node stringNode;
  private boolean escaped;

  ExpandedBlock(String firstLine) {
    take(firstLine);
  }

  @Override
  public boolean take(String line) {
    Matcher field = FIELD.matcher(line.stripTrailing());
    boolean isField = field.matches();
    boolean isTop = isField && TOP_KEY.matcher(field.group(2)).matches();
    boolean isBracket = BRACKET.matcher(line.strip()).matches();
    // A quote that seemed to close a message was part of it, if no field or bracket follows.
    boolean goesOn =
        stringIsClosed()
            ? !isField && !isBracket && stringNode != null && stringNode.field() == EntryField.TEXT
            : !isTop && !line.strip().startsWith("timestamp: \"");
    if (goesOn && !escaped && !string.isEmpty()) {
      string.append('\n').append(line.stripTrailing());
      return true;
    }
    endString();
    if (isTop) {
      open.clear();
    }
    if (isField) {
      escaped = !field.group(1).isEmpty();
      return (!open.isEmpty() || topKeys.add(field.group(2)))
          && put(field.group(2), field.group(3));
    }
    if (isBracket && !open.isEmpty()) {
      if (line.contains("{")) {
        descend(open.element().orElse(null));
      } else {
        open.pop();
      }
      return true;
    }
    return line.isBlank() || (!open.isEmpty() && line.strip().startsWith("\""));
  }

  private boolean put(String key, String value) {
    EntryField.Node parent = open.isEmpty() ? EntryField.ROOT : open.element().orElse(null);
    boolean index = Character.isDigit(key.charAt(0));
    EntryField.Node node = parent == null || index ? parent : parent.child(key);
    if (value.equals("{") || value.equals("[")) {
      descend(node);
    } else if (value.startsWith("\"")) {
      string.append(value);
      stringNode = node;
    } else if (Character.isLetterOrDigit(value.charAt(0))) {
      entry.put(node, value.replace(",", ""));
    }
    return true;
  }

  private void descend(EntryField.@Nullable Node node) {
    if (open.size() == Entries.MAX_NESTING) {
      throw Entries.nestedTooDeeply();
    }
    open.push(Optional.ofNullable(node));
  }

  private boolean stringIsClosed() {
    return string.length() > 1 && string.charAt(string.length() - 1) == '"';
  }

  private void endString() {
    if (!string.isEmpty()) {
      String value = string.toString().stripTrailing().substring(1).replaceFirst("\",?$", "");
      entry.put(stringNode, escaped ? unescape(value) : value);
      string.setLength(0);
      stringNode = null;
    }
  }

  private static String unescape(String value) {
    try {
      return JsonParser.parseString('"' + value + '"').getAsString();
    } catch (JsonParseException e) {
      return value;
    }
  }

  @Override
  public EntryBuilder finish() {
    endString();
    return entry;
  }
}
