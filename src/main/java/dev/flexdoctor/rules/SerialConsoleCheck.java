package dev.flexdoctor.rules;

import static java.util.Objects.requireNonNull;

import dev.flexdoctor.catalogue.Catalogue;
import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.catalogue.Names;
import dev.flexdoctor.catalogue.NetworkCauses;
import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.catalogue.Voice;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.diagnosis.Finding;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.diagnosis.Section;
import dev.flexdoctor.diagnosis.Verdict;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.OrgPolicy;
import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.rules.timeline.Timeline;
import dev.flexdoctor.text.PhraseIndex;
import dev.flexdoctor.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Shows a launcher's serial console, or how to get it. */
public final class SerialConsoleCheck {
  public static final String CONSTRAINT = "compute.disableSerialPortLogging";
  private static final PhraseIndex MATTERS =
      new PhraseIndex(
          List.of(
              "gcr-wait-online",
              "cloudservice",
              "docker: ",
              "curl: ",
              "Out of memory",
              "Kernel panic"));

  private SerialConsoleCheck() {}

  public static boolean hasOutput(Evidence evidence) {
    return !serialLines(evidence).isEmpty();
  }

  /** The policy is that of {@link #CONSTRAINT}; it matters only when there is no output. */
  public static Diagnosis judge(Evidence evidence, Fact<OrgPolicy> policy) {
    List<LogLine> lines = serialLines(evidence);
    if (lines.isEmpty()) {
      return missing(evidence, policy);
    }
    Timeline timeline = Timeline.of(evidence);
    List<Finding> shown =
        timeline.ending() == Timeline.Ending.SUCCEEDED
            ? List.of()
            : Doctor.diagnose(evidence).causes().stream()
                .filter(
                    cause ->
                        cause.fault().evidence().stream()
                            .anyMatch(quote -> quote.source().startsWith(LogStream.SERIAL.label())))
                .toList();
    List<Quote> console = lines.stream().map(SerialConsoleCheck::marked).toList();
    boolean explained = shown.stream().anyMatch(Finding::firm);
    boolean stalled =
        timeline.stoppedAt().equals(Optional.of(Stage.NETWORK))
            && lines.stream().anyMatch(line -> line.text().contains("gcr-wait-online"));
    Verdict verdict =
        explained
            ? Verdict.CAUSE_FOUND
            : shown.isEmpty() && !stalled ? Verdict.HEALTHY : Verdict.INCONCLUSIVE;
    String headline =
        "Serial console: "
            + Words.count(lines.size(), "line")
            + (explained
                ? ", which show the cause"
                : stalled
                    ? ", which end waiting for gcr.io"
                    : shown.isEmpty() ? ", with no known fault in them" : "");
    List<Fix> next =
        explained || !stalled
            ? List.of()
            : List.of(
                Names.of(evidence.launch())
                    .fill(
                        new Fix(
                            "A wait for gcr.io is a matter of DNS or the network.",
                            "flexdoctor check dns {JOB_ID} --project={PROJECT}\n"
                                + "flexdoctor check private-access {JOB_ID} --project={PROJECT}")));
    return Diagnosis.of(verdict, headline, evidence.launch())
        .identity(evidence.identity())
        .causes(shown)
        .sections(
            List.of(new Section("The console, with > at the lines that matter", console, true)))
        .nextSteps(next)
        .build();
  }

  private static Quote marked(LogLine line) {
    boolean matters =
        MATTERS.foundIn(line.text())
            || Catalogue.match(line.text(), Set.of(Voice.MACHINE)).isPresent();
    return new Quote(
        (matters ? "> " : "  ") + (line.time() == null ? "" : Words.clock(line.time())),
        line.text());
  }

  private static Diagnosis missing(Evidence evidence, Fact<OrgPolicy> policy) {
    Timeline timeline = Timeline.of(evidence);
    Optional<Gap> unread = timeline.vmLogGap().or(timeline::unheard);
    Gap gap =
        unread.orElse(
            Gap.notGiven(
                "Serial logging was off for this launch, and its VM could not be asked", ""));
    return Diagnosis.of(Verdict.INCONCLUSIVE, "Serial console: " + gap.reason(), evidence.launch())
        .identity(evidence.identity())
        .notChecked(List.of(new Outcome.NotChecked(NetworkCauses.DNS_UNRESOLVABLE, gap)))
        .nextSteps(unread.isPresent() ? List.of() : turningItOn(evidence, policy))
        .build();
  }

  private static List<Fix> turningItOn(Evidence evidence, Fact<OrgPolicy> policy) {
    List<Fix> steps = new ArrayList<>();
    if (policy.found().filter(OrgPolicy::enforced).isPresent()) {
      steps.add(
          Names.of(evidence.launch())
              .fill(
                  new Fix(
                      "The organization policy "
                          + CONSTRAINT
                          + " forbids serial logging here. Ask its owners for an exception, or run"
                          + " this check while the VM is still up.",
                      "gcloud resource-manager org-policies describe "
                          + CONSTRAINT
                          + " --project={PROJECT} --effective")));
    }
    steps.add(NextSteps.serialLogging(evidence.launch()));
    policy
        .gap()
        .ifPresent(
            unread ->
                steps.add(
                    Fix.advice("An organization policy may forbid that. " + unread.sentence())));
    return steps;
  }

  private static List<LogLine> serialLines(Evidence evidence) {
    return requireNonNull(evidence.history()).lines().stream()
        .filter(line -> line.stream() == LogStream.SERIAL)
        .toList();
  }
}
