package dev.flexdoctor.logs.forms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.evidence.log.LogLine;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        ┌──────────────────────┬──────────┬───────────┐
        │      TIMESTAMP       │ SEVERITY │  MESSAGE  │
        ├──────────────────────┼──────────┼───────────┤
        │ 2026-11-03T09:00:00Z │ ERROR    │ it broke  │
        │                      │          │ right now │
        └──────────────────────┴──────────┴───────────┘
        """,
        "2026-11-03T09:00:00Z\terror\tit broke\nright now",
        "\"2026-11-03T09:00:00Z\",\"ERROR\",\"it broke\nright now\"",
        "{\"timestamp\":\"2026-11-03T09:00:00Z\",\"severity\":\"ERROR\",\"textPayload\":\"it"
            + " broke\\n"
            + "right now\"},\n"
      })
  void aRowIsReadWithoutItsFrame(String text) throws IOException {
    List<LogLine> lines = new ArrayList<>();

    LogText.parse(new StringReader(text), false, lines::add);

    assertThat(lines)
        .extracting(line -> line.time() + " " + line.severity() + " " + line.text())
        .containsExactly("2026-11-03T09:00:00Z ERROR it broke\nright now");
  }
}
