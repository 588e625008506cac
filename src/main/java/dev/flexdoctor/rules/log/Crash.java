package dev.flexdoctor.rules.log;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.flexdoctor.catalogue.Catalogue;
import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.Certainty;
import dev.flexdoctor.catalogue.DependencyCauses;
import dev.flexdoctor.catalogue.Placeholder;
import dev.flexdoctor.catalogue.ProgramCauses;
import dev.flexdoctor.catalogue.ResourceNames;
import dev.flexdoctor.catalogue.ResultCauses;
import dev.flexdoctor.catalogue.Signature;
import dev.flexdoctor.catalogue.SignatureScope;
import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.catalogue.Trait;
import dev.flexdoctor.diagnosis.Outcome.Found;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.log.Marker;
import dev.flexdoctor.logs.LogEvent;
import dev.flexdoctor.logs.Transcript;
import dev.flexdoctor.logs.trace.Trace;
import dev.flexdoctor.logs.trace.TraceSyntax;
import dev.flexdoctor.model.Answer;
import dev.flexdoctor.rules.network.Egress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the error that ended pip or the user's program, or that it was still retrying. */
final class Crash {
  private static final int LINES_SHOWN = 3;

  private final Evidence evidence;
  private final ResourceNames names;
  private final FinalOutput words;
  private final PipFailure pip;
  private final boolean exited;

  Crash(Evidence evidence, Transcript transcript, ResourceNames names) {
    this.evidence = evidence;
    this.names = names;
    this.words = FinalOutput.of(transcript);
    this.pip = new PipFailure(words.sinceStaging());
    this.exited =
        words.verdict().isPresent()
            || transcript.has(Marker.LAUNCHER_ERROR, Marker.CONTAINER_EXITED);
  }

  Optional<Found> find() {
    Optional<Hit> verdict =
        words.verdict().flatMap(entry -> Hit.in(entry, entry.text(), SignatureScope.CRASH));
    Optional<LogEvent> trace = words.fatalTrace();
    Optional<Hit> error = lastErrorLine(trace).or(() -> trace.flatMap(this::inTrace));
    // A kill for memory is the cause of any last error, unless that error says more about memory.
    Optional<Hit> hit =
        outOfMemory(verdict) && !outOfMemory(error) ? verdict : error.or(() -> verdict);
    // Without an exit, only an error that nothing caught is known to have been the end.
    boolean fatal =
        exited
            || trace
                .map(entry -> !words.wasLogged(entry))
                .orElseGet(() -> hit.filter(Crash::soundsFinal).isPresent());
    Certainty certainty = fatal ? Certainty.STATED : Certainty.SUSPECTED;
    Optional<Found> named = hit.map(this::reasonFor).map(found -> explain(found, certainty));
    if (fatal) {
      return named
          .or(() -> trace.flatMap(entry -> unknownException(entry, certainty)))
          .or(this::unknownExit);
    }
    return stillRetrying()
        .or(() -> named)
        .or(() -> trace.flatMap(entry -> unknownException(entry, certainty)));
  }

  private static boolean outOfMemory(Optional<Hit> hit) {
    return hit.filter(found -> found.shows(ProgramCauses.LAUNCHER_OUT_OF_MEMORY)).isPresent();
  }

  // A logged error may have been handled, but pip ends on its own.
  private static boolean soundsFinal(Hit hit) {
    return !TraceSyntax.opensLogRecord(hit.entry().text())
        || hit.cause().stage() == Stage.DEPENDENCIES;
  }

  private Optional<Hit> lastErrorLine(Optional<LogEvent> trace) {
    for (LogEvent entry : Lists.reverse(words.tail())) {
      if (trace.isPresent()
          && (entry.equals(trace.get()) || trace.get().text().contains("thread \"main\""))) {
        break;
      }
      if (FinalOutput.isRoutine(entry)
          || FinalOutput.isWarning(entry)
          || (entry.text().contains("\n") && Trace.parse(entry.text()).isPresent())) {
        continue;
      }
      Optional<Hit> hit =
          Hit.in(entry, entry.text(), SignatureScope.CRASH)
              .filter(found -> trace.isEmpty() || !found.ranks(Signature.Precedence.GENERAL));
      if (hit.isPresent()) {
        return hit.map(this::withHeading);
      }
      if (TraceSyntax.isTraceLine(entry.text().strip())) {
        break;
      }
    }
    return Optional.empty();
  }

  // The JVM follows "Could not find or load main class" with a less telling "Caused by".
  private Hit withHeading(Hit hit) {
    int at = words.tail().indexOf(hit.entry());
    return at > 0 && hit.text().startsWith("Caused by: ")
        ? Hit.in(
                words.tail().get(at - 1),
                words.tail().get(at - 1).text() + " " + hit.text(),
                SignatureScope.CRASH)
            .orElse(hit)
        : hit;
  }

  // Source lines and line numbers are left out: code that mentions an error is not that error.
  private Optional<Hit> inTrace(LogEvent entry) {
    List<Trace.Thrown> chain = Trace.parse(entry.text()).map(Trace::chain).orElse(List.of());
    if (chain.isEmpty()) {
      return Hit.in(entry, entry.text(), SignatureScope.CRASH);
    }
    int at = words.output().indexOf(entry);
    Stream<String> restOfMessage =
        words
            .output()
            .subList(at + 1, Math.min(words.output().size(), at + 1 + LINES_SHOWN))
            .stream()
            .map(LogEvent::text)
            .takeWhile(text -> !TraceSyntax.opensLogRecord(text) && !text.contains("\n"));
    Stream<String> calls =
        chain.stream()
            .flatMap(thrown -> thrown.frames().stream())
            .filter(frame -> !frame.inUserCode())
            .map(Trace.Frame::function)
            .distinct();
    return Hit.in(
        entry,
        Stream.of(chain.stream().map(Trace.Thrown::headline), restOfMessage, calls)
            .flatMap(texts -> texts)
            .collect(joining(" ")),
        SignatureScope.CRASH);
  }

  private Hit reasonFor(Hit failure) {
    return failure.shows(DependencyCauses.REQUIREMENTS_INSTALL_FAILED)
        ? pip.reasonFor(failure)
        : failure;
  }

  private Optional<Found> stillRetrying() {
    return Sublists.last(words.tail(), LINES_SHOWN).stream()
        .filter(entry -> entry.text().toLowerCase(Locale.ROOT).contains("retry"))
        .flatMap(entry -> Hit.in(entry, entry.text(), SignatureScope.CRASH).stream())
        .filter(hit -> hit.cause().is(Trait.RETRIED))
        .findFirst()
        .map(hit -> explain(hit, Certainty.PRESUMED));
  }

  private Found explain(Hit hit, Certainty certainty) {
    List<Quote> quotes =
        new ArrayList<>(
            Trace.parse(hit.entry().text())
                .map(trace -> quotes(hit.entry(), trace, hit.match().signature()))
                .orElseGet(() -> List.of(hit.quote())));
    Optional<Cause> behind = causeBehind(hit);
    if (behind.isPresent()) {
      words.jarDownload().ifPresent(download -> quotes.add(download.quote()));
      return Found.of(behind.get(), certainty, behind.get().title(), names, quotes);
    }
    if (hit.shows(DependencyCauses.REQUIREMENTS_INSTALL_FAILED)) {
      quotes.addAll(pip.errorsBesides(hit.entry()));
    }
    if (hit.shows(ProgramCauses.PROGRAM_ENDPOINT_UNREACHABLE)) {
      wayTo(hit.names(names)).ifPresent(quotes::add);
    }
    return hit.found(names, certainty, quotes);
  }

  // A refusal or a dead connection has a more specific cause if Beam made the call.
  private Optional<Cause> causeBehind(Hit hit) {
    if (hit.shows(ProgramCauses.PROGRAM_DENIED_ACCESS) && isUploadToStaging(hit.text())) {
      return Optional.of(ResultCauses.STAGING_ACCESS_DENIED);
    }
    boolean fetchingJar =
        hit.shows(ProgramCauses.PROGRAM_ENDPOINT_UNREACHABLE)
            && words.jarDownload().isPresent()
            && hit.text().contains("urlopen");
    return fetchingJar ? Optional.of(DependencyCauses.EXPANSION_JAR_UNREACHABLE) : Optional.empty();
  }

  private boolean isUploadToStaging(String error) {
    return names
        .get(Placeholder.BUCKET)
        .filter(
            bucket ->
                error.contains("/upload/storage/v1/b/" + bucket + "/")
                    || error.contains(evidence.launch().staging().orNull() + "/"))
        .isPresent();
  }

  private Optional<Quote> wayTo(ResourceNames endpoint) {
    if (!endpoint.completes("{HOST}:{PORT}")) {
      return Optional.empty();
    }
    Answer way =
        Egress.toEndpoint(
            evidence, endpoint.fill("{HOST}"), Integer.parseInt(endpoint.fill("{PORT}")));
    if (way instanceof Answer.No blocked) {
      return Optional.of(new Quote("the launcher's VPC", blocked.because()));
    }
    return way instanceof Answer.Yes open
        ? Optional.of(
            new Quote(
                "the launcher's VPC",
                "This side lets the connection out, so look at the other: " + open.because()))
        : Optional.empty();
  }

  private Optional<Found> unknownException(LogEvent entry, Certainty certainty) {
    return Trace.parse(entry.text())
        .map(
            trace ->
                Found.of(
                    ProgramCauses.PROGRAM_EXCEPTION,
                    certainty,
                    "The program crashed with "
                        + trace.root().type()
                        + trace
                            .userFrame()
                            .map(frame -> " at " + frame.file() + ":" + frame.line())
                            .orElse(""),
                    names,
                    quotes(entry, trace, null)));
  }

  // "exit status 1" alone is a symptom: without a line of the program's own there is nothing to
  // show.
  private Optional<Found> unknownExit() {
    List<LogEvent> telling =
        words.tail().stream()
            .filter(entry -> !FinalOutput.isRoutine(entry) && !FinalOutput.isWarning(entry))
            .toList();
    List<LogEvent> shown = telling.isEmpty() ? words.output() : telling;
    if (shown.isEmpty()) {
      return Optional.empty();
    }
    List<Quote> quotes =
        Stream.concat(Sublists.last(shown, LINES_SHOWN).stream(), words.verdict().stream())
            .map(LogEvent::quote)
            .toList();
    return Optional.of(
        Found.of(
            ProgramCauses.PROGRAM_EXCEPTION,
            telling.isEmpty() ? Certainty.SUSPECTED : Certainty.STATED,
            "The program exited with an error",
            names,
            quotes));
  }

  private static List<Quote> quotes(LogEvent entry, Trace trace, @Nullable Signature signature) {
    List<Quote> quotes = new ArrayList<>();
    for (Trace.Thrown thrown : trace.chain()) {
      int at = signature == null ? -1 : signature.phraseIn(Catalogue.flatten(thrown.headline()));
      boolean telling = quotes.isEmpty() || at >= 0 || thrown.equals(trace.outermost());
      if (telling && quotes.size() < LINES_SHOWN) {
        quotes.add(entry.quote(thrown.headline(), Math.max(0, at)));
      }
    }
    trace.userFrame().ifPresent(frame -> quotes.add(new Quote("your code", frame.toString())));
    return quotes;
  }
}
