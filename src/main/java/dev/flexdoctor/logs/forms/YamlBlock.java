package dev.flexdoctor.logs.forms;

import dev.flexdoctor.logs.EntryBuilder;
import dev.flexdoctor.logs.EntryField;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** One document of gcloud's YAML. */
final class YamlBlock implements Block {
  private static final Pattern KEY = Pattern.compile("\\w++:(?: |$)");
  private static final Parse PARSER =
      new Parse(LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build());

  private final List<String> lines = new ArrayList<>();
  private final String margin;

  /**
   * @param margin the column of the document's keys
   */
  YamlBlock(String firstLine, int margin) {
    this.margin = " ".repeat(margin);
    lines.add(firstLine.substring(margin));
  }

  @Override
  public boolean take(String line) {
    if (line.isBlank()) {
      return lines.add("");
    }
    String own = line.startsWith(margin) ? line.substring(margin.length()) : "";
    return (own.startsWith(" ") || KEY.matcher(own).lookingAt()) && lines.add(own);
  }

  @Override
  public EntryBuilder finish() {
    String document = String.join("\n", lines);
    EntryBuilder entry = new EntryBuilder();
    // A document that was cut off inside a string is whole again with the closing quote.
    for (String closing : List.of("", "'", "\"")) {
      if (read(document + closing, entry)) {
        break;
      }
    }
    return entry;
  }

  private static boolean read(String document, EntryBuilder entry) {
    try {
      Iterator<Event> events = PARSER.parseString(document).iterator();
      while (events.hasNext()) {
        readValue(events.next(), events, EntryField.ROOT, entry, 0);
      }
      return true;
    } catch (YamlEngineException | IllegalArgumentException e) {
      return false;
    }
  }

  private static void readValue(
      Event first,
      Iterator<Event> rest,
      EntryField.@Nullable Node node,
      EntryBuilder entry,
      int depth) {
    if (depth > Entries.MAX_NESTING) {
      throw Entries.nestedTooDeeply();
    }
    if (first instanceof ScalarEvent scalar) {
      entry.put(
          node, scalar.isPlain() && scalar.getValue().equals("null") ? "" : scalar.getValue());
    } else if (first.getEventId() == Event.ID.SequenceStart) {
      for (Event item = rest.next();
          item.getEventId() != Event.ID.SequenceEnd;
          item = rest.next()) {
        readValue(item, rest, node, entry, depth + 1);
      }
    } else if (first.getEventId() == Event.ID.MappingStart) {
      for (Event key = rest.next(); key.getEventId() != Event.ID.MappingEnd; key = rest.next()) {
        readValue(key, rest, null, entry, depth + 1);
        EntryField.Node child =
            node != null && key instanceof ScalarEvent name ? node.child(name.getValue()) : null;
        readValue(rest.next(), rest, child, entry, depth + 1);
      }
    }
  }
}
