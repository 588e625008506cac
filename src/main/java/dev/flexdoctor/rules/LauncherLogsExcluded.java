package dev.flexdoctor.rules;

import dev.flexdoctor.catalogue.Cause;
import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.catalogue.Names;
import dev.flexdoctor.catalogue.NetworkCauses;
import dev.flexdoctor.catalogue.Slot;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.history.LogSettings;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.model.logs.Exclusions;
import dev.flexdoctor.text.Redactor;
import dev.flexdoctor.text.Shell;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Warns of an exclusion that would hide the launcher's lines. */
final class LauncherLogsExcluded implements Rule {
  @Override
  public List<Outcome> check(Evidence evidence) {
    Fact<LogSettings> settings = evidence.logSettings();
    if (settings == null) {
      return List.of();
    }
    Cause cause = NetworkCauses.LAUNCHER_LOGS_LOST;
    Optional<LogSettings> read = settings.found();
    if (read.isEmpty()) {
      return settings
          .gap()
          .<List<Outcome>>map(gap -> List.of(new Outcome.NotChecked(cause, gap)))
          .orElse(List.of());
    }
    List<LogSettings.Exclusion> hiding = Exclusions.mayDrop(read.get(), LogStream.LAUNCHER);
    if (hiding.isEmpty()) {
      return List.of(new Outcome.RuledOut(cause, "No log exclusion concerns the launcher"));
    }
    Names names = Names.of(evidence.launch()).with(Slot.NAME, hiding.get(0).name());
    List<Quote> quotes =
        hiding.stream()
            .map(
                exclusion ->
                    new Quote("exclusion " + exclusion.name(), Redactor.redact(exclusion.filter())))
            .toList();

    return List.of(
        Outcome.Found.of(
                cause,
                Outcome.Certainty.SUSPECTED,
                names.fill("The log exclusion {NAME} may hide the launcher's lines"),
                names,
                quotes)
            .withFix(narrowing(hiding.get(0), names)));
  }

  // Switching it off would store, and bill, all else that it drops.
  private static Fix narrowing(LogSettings.Exclusion exclusion, Names names) {
    String exception = "NOT log_id(\"" + LogStream.LAUNCHER.logId() + "\")";
    String filter = exclusion.filter().strip();
    // A comment would swallow the addition, and a masked value would be written back.
    boolean quotable =
        Redactor.redact(filter).equals(filter) && Stream.of("--", "@@").noneMatch(filter::contains);
    return new Fix(
        "Add AND " + exception + " to the exclusion's filter.",
        quotable
            ? Shell.command(
                "gcloud logging sinks update _Default --project=%s --update-exclusion=%s",
                names.fill("{PROJECT}"),
                "^@@^name=" + exclusion.name() + "@@filter=(" + filter + ") AND " + exception)
            : "");
  }
}
