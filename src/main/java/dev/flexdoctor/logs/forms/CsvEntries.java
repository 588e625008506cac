package dev.flexdoctor.logs.forms;

import dev.flexdoctor.logs.EntryBuilder;
import dev.flexdoctor.logs.EntryField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads the CSV of Logs Explorer and of gcloud, to the end of the file. */
final class CsvEntries {
  private CsvEntries() {}

  static void read(Cursor cursor, char delimiter, Entries entries) throws IOException {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setLenientEof(true)
            .setTrailingData(true)
            .get();
    List<@Nullable EntryField> fields = new ArrayList<>();
    try {
      for (CSVRecord row : format.parse(cursor)) {
        cursor.beginRecord();
        List<String> cells = row.toList();
        if (Columns.areHeadings(cells)) {
          fields.clear();
          cells.forEach(heading -> fields.add(Columns.byHeading(heading)));
        } else {
          // The headings may be missing, or the first of them cut off.
          boolean headed = cells.stream().skip(fields.size()).allMatch(String::isBlank);
          entries.add(headed ? byHeadings(cells, fields) : byLooks(cells));
        }
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static EntryBuilder byHeadings(List<String> cells, List<@Nullable EntryField> fields) {
    EntryBuilder entry = new EntryBuilder();
    for (int i = 0; i < Math.min(cells.size(), fields.size()); i++) {
      EntryField field = fields.get(i);
      if (field != null && !cells.get(i).isBlank()) {
        entry.put(field, field == EntryField.TEXT ? cells.get(i) : cells.get(i).strip());
      }
    }
    return entry;
  }

  /** Without headings, a single word is more likely a label than the message. */
  private static EntryBuilder byLooks(List<String> cells) {
    EntryBuilder entry = new EntryBuilder();
    List<String> telling =
        cells.stream().filter(cell -> cell.contains(" ") || Columns.byLooks(cell) != null).toList();
    entry.put(EntryField.TEXT, Columns.read(telling, entry));
    return entry;
  }
}
