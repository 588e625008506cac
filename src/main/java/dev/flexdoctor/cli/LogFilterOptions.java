package dev.flexdoctor.cli;

import com.google.common.collect.Comparators;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.log.Severity;
import dev.flexdoctor.investigate.logs.JobLogQuery;
import dev.flexdoctor.investigate.logs.LoggedJob;
import dev.flexdoctor.text.BadInput;
import dev.flexdoctor.text.Words;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that choose among a job's lines. */
final class LogFilterOptions {
  /** Cloud Logging's own limit. */
  private static final int MAX_FILTER_LENGTH = 20_000;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      split = ",",
      converter = Types.class,
      completionCandidates = Types.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all but serial.")
  Set<LogStream> types = new TreeSet<>();

  @Option(
      names = "--severity",
      paramLabel = "LEVEL",
      converter = Levels.class,
      description = "The lowest to show, such as info, warning or error.")
  Severity severity = Severity.DEFAULT;

  @Option(
      names = "--step",
      paramLabel = "STEP",
      description = "Only this step, and the steps within it.")
  @Nullable String step;

  @Option(names = "--worker", paramLabel = "VM", description = "Only this worker.")
  @Nullable String worker;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "A time such as 2026-03-01T17:00:00Z (UTC if it has no zone), or an age such as 15m.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "The same, for the end.")
  @Nullable String until;

  @Option(
      names = "--grep",
      paramLabel = "REGEX",
      description =
          "Only records in which this RE2 expression is found. Start it with (?i) to ignore case.")
  @Nullable String grep;

  @Option(
      names = "--mdc",
      paramLabel = "KEY=VALUE",
      description = "Only lines with this pair in Java's MDC; the job needs --logMdc=true.")
  Map<String, String> mdc = new LinkedHashMap<>();

  /**
   * Checks the flags at once, before any call is made, and gives the query once the job is known.
   */
  Function<LoggedJob, JobLogQuery> parse(Instant now) {
    Optional<Instant> from = Optional.ofNullable(since).map(text -> time("--since", text, now));
    Optional<Instant> to = Optional.ofNullable(until).map(text -> time("--until", text, now));
    if (from.isPresent() && to.isPresent() && from.get().isAfter(to.get())) {
      throw new BadInput("--since is later than --until");
    }
    // A value is written into the filter up to three times.
    if (Stream.of(step, worker, grep, mdc).mapToInt(value -> String.valueOf(value).length()).sum()
        > MAX_FILTER_LENGTH / 4) {
      throw new BadInput(
          "--step, --worker, --grep and --mdc are together longer than the limit of "
              + MAX_FILTER_LENGTH / 4
              + " characters");
    }
    Pattern pattern = grep == null ? null : pattern(grep);
    return job ->
        new JobLogQuery(
            job,
            Comparators.max(job.start(), from.orElse(Instant.MIN)),
            Stream.concat(to.stream(), job.end().stream())
                .min(Comparator.naturalOrder())
                .orElse(null),
            types,
            severity,
            step,
            worker,
            pattern,
            mdc);
  }

  private static Pattern pattern(String regex) {
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw new BadInput("--grep is not a regular expression: " + e.getDescription(), e);
    }
  }

  static Instant time(String flag, String text, Instant now) {
    Optional<Duration> age = DurationConverter.parse(text);
    if (age.isPresent()) {
      return now.minus(age.get());
    }
    try {
      return Instant.from(
          new DateTimeFormatterBuilder()
              .appendPattern("uuuu-MM-dd['T']")
              .appendOptional(DateTimeFormatter.ISO_TIME)
              .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
              .toFormatter(Locale.ROOT)
              .withResolverStyle(ResolverStyle.STRICT)
              .withZone(ZoneOffset.UTC)
              .parse(text.replace(' ', 'T')));
    } catch (DateTimeException e) {
      throw new BadInput(
          flag
              + ": '"
              + text
              + "' is not a time such as 2026-03-01T17:00:00Z, or an age such as 15m",
          e);
    }
  }

  static final class Types implements ITypeConverter<LogStream>, Iterable<String> {
    @Override
    public LogStream convert(String name) {
      return JobLogQuery.TYPES.stream()
          .filter(type -> Words.kebab(type).equalsIgnoreCase(name))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'" + name + "' is not one of " + String.join(", ", this)));
    }

    @Override
    public Iterator<String> iterator() {
      return JobLogQuery.TYPES.stream().map(Words::kebab).iterator();
    }
  }

  static final class Levels implements ITypeConverter<Severity> {
    @Override
    public Severity convert(String name) {
      Severity level = Severity.parse(name);
      if (level == Severity.DEFAULT && !name.equalsIgnoreCase("default")) {
        throw new TypeConversionException(
            "'" + name + "' is not a severity such as debug, info, warning or error");
      }
      return level;
    }
  }
}
