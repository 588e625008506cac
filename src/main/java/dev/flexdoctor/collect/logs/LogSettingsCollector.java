package dev.flexdoctor.collect.logs;

import dev.flexdoctor.collect.Json;
import dev.flexdoctor.collect.cloud.Api;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.cloud.Rest;
import dev.flexdoctor.collect.cloud.Source;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.history.LogSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reads what a project does with its logs, to tell missing lines from a silent launcher. */
public final class LogSettingsCollector {
  private record Key(String project) {}

  private LogSettingsCollector() {}

  /** Reads them once, however often it is called. */
  public static CompletableFuture<Fact<LogSettings>> start(Cloud cloud, String project) {
    return cloud.once(new Key(project), () -> Reads.fork(() -> collect(cloud, project)));
  }

  private static Fact<LogSettings> collect(Cloud cloud, String project) {
    Source source =
        new Source(
            Api.LOGGING,
            "the log exclusions of " + project,
            "logging.sinks.get and logging.exclusions.list on "
                + project
                + " (roles/logging.viewer)");
    Reads reads = cloud.reads();
    Rest rest = cloud.rest();
    String parent = Rest.path("v2/projects/%s/", project);
    CompletableFuture<Fact<List<Json>>> older =
        reads.list(
            source, rest.pages(Api.LOGGING, parent + "exclusions", "exclusions", json -> json));
    CompletableFuture<Fact<Duration>> retention =
        reads.query(
            source,
            () -> retentionOf(rest.get(Api.LOGGING, parent + "locations/global/buckets/_Default")));
    Fact<LogSettings> sink =
        reads
            .query(
                source,
                () -> ofSink(rest.get(Api.LOGGING, parent + "sinks/_Default"), older.join()))
            .join();
    return older
        .join()
        .flatMap(unused -> sink)
        .map(
            read ->
                new LogSettings(
                    read.exclusions(), read.defaultSinkOn(), retention.join().orNull()));
  }

  private static Duration retentionOf(Json bucket) {
    return Duration.ofDays(Long.parseLong(bucket.required("retentionDays")));
  }

  private static LogSettings ofSink(Json sink, Fact<List<Json>> olderExclusions) {
    return new LogSettings(
        Stream.concat(sink.list("exclusions").stream(), olderExclusions.orElse(List.of()).stream())
            .filter(it -> !it.flag("disabled"))
            .map(it -> new LogSettings.Exclusion(it.text("name"), it.text("filter")))
            .distinct()
            .toList(),
        !sink.flag("disabled") && sink.required("destination").endsWith("/buckets/_Default"),
        null);
  }
}
