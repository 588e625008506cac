package dev.flexdoctor.report.summary;

import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.diagnosis.Section;
import dev.flexdoctor.engine.timeline.Timeline;
import dev.flexdoctor.engine.timeline.Times;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.SubnetName;
import dev.flexdoctor.evidence.history.History;
import dev.flexdoctor.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What changed since the last launch of the same job that succeeded. */
public final class Comparison {
  private static final Duration NOTICEABLE = Duration.ofSeconds(45);

  private record Setting(String name, Function<Launch, Optional<?>> value) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting("image", launch -> launch.image().found()),
          new Setting("account", launch -> launch.serviceAccount().found()),
          new Setting("subnet", launch -> launch.subnet().map(SubnetName::path)),
          new Setting(
              "external IP", launch -> launch.externalIp().found().map(has -> has ? "yes" : "no")),
          new Setting("launcher type", launch -> launch.machineType().found()),
          new Setting("staging", launch -> launch.staging().found()));

  private Comparison() {}

  public static Section of(
      History.GoodLaunch good,
      Launch launch,
      Timeline timeline,
      Optional<Stage> stoppedAt,
      Instant now) {
    History past =
        History.of(good.lines(), Gap.notGiven("Not read", "")).job(Fact.of(good.job())).build();
    Times before = new Timeline(good.launch(), past, now, Optional.empty()).times();
    List<Quote> changes = new ArrayList<>();
    List<String> same = new ArrayList<>();
    for (Setting setting : SETTINGS) {
      Optional<?> was = setting.value().apply(good.launch());
      Optional<?> is = setting.value().apply(launch);
      if (was.isEmpty() || is.isEmpty()) {
        continue;
      }
      if (was.equals(is)) {
        same.add(setting.name());
      } else {
        changes.add(new Quote(setting.name(), was.get() + " → " + is.get()));
      }
    }
    for (Stage stage : Stage.values()) {
      Optional<Duration> was = StageRows.timeIn(stage, before, false);
      Optional<Duration> is =
          StageRows.timeIn(stage, timeline.times(), stoppedAt.equals(Optional.of(stage)));
      if (was.isPresent()
          && is.isPresent()
          && is.get().minus(was.get()).compareTo(NOTICEABLE) > 0) {
        changes.add(
            new Quote(
                Words.kebab(stage) + " stage",
                Words.duration(was.get()) + " → " + Words.duration(is.get())));
      }
    }
    if (!same.isEmpty() || changes.isEmpty()) {
      changes.add(
          same.isEmpty()
              ? new Quote("unknown", "Its logs could not be read")
              : new Quote("unchanged", String.join(", ", same)));
    }
    return new Section("Since the last good launch, " + good.job().id(), changes);
  }
}
