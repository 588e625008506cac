package dev.flexdoctor.program.requirements;

import com.google.common.base.Splitter;
import dev.flexdoctor.evidence.SourceLocation;
import dev.flexdoctor.evidence.image.Requirements.PipOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Those of pip's settings that decide where it fetches from, and how much. */
public final class PipSettings {
  private static final Set<String> ADDRESSES =
      Set.of("index-url", "extra-index-url", "find-links", "proxy");
  private static final Set<String> SWITCHES = Set.of("no-index", "no-deps", "no-binary");

  private PipSettings() {}

  /** From a pip.conf. */
  public static List<PipOption> ofConfig(String text, String file) {
    return text.lines()
        .map(Splitter.onPattern("[=:]").limit(2).trimResults()::splitToList)
        .filter(pair -> pair.size() == 2)
        .flatMap(pair -> option(pair.get(0), pair.get(1), new SourceLocation(file, 0)).stream())
        .toList();
  }

  /** From an image's variable, such as PIP_INDEX_URL. */
  public static Optional<PipOption> ofVariable(String name, String value) {
    return name.startsWith("PIP_") && !value.isBlank()
        ? option(name.substring("PIP_".length()), value, new SourceLocation(name, 0))
        : Optional.empty();
  }

  static Optional<PipOption> option(String written, String value, SourceLocation location) {
    String name = written.toLowerCase(Locale.ROOT).replace('_', '-');
    if (ADDRESSES.contains(name)) {
      return Optional.of(new PipOption(name, host(value), location));
    }
    return SWITCHES.contains(name)
        ? Optional.of(new PipOption(name, value, location))
        : Optional.empty();
  }

  // The rest of an index's URL often holds a password.
  private static String host(String url) {
    String rest = url.substring(url.lastIndexOf('@') + 1).replaceFirst("^\\w+://", "");
    return Splitter.onPattern("[/:?\\s]").split(rest).iterator().next();
  }
}
