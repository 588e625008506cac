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
    return cloud.cache().once(new Key(project), () -> Reads.fork(() -> collect(cloud, project)));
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
    CompletableFuture<Fact<List<Json>>> older =
        reads.list(
            source,
            cloud
                .rest()
                .pages(
                    Api.LOGGING,
                    Rest.path("v2/projects/%s/exclusions", project),
                    "exclusions",
                    json -> json));
    CompletableFuture<Fact<Duration>> retention =
        reads.query(
            source,
            () ->
                Duration.ofDays(
                    Long.parseLong(
                        cloud
                            .rest()
                            .get(
                                Api.LOGGING,
                                Rest.path(
                                    "v2/projects/%s/locations/global/buckets/_Default", project))
                            .required("retentionDays"))));
    Fact<LogSettings> sink =
        reads
            .query(
                source,
                () -> {
                  Json read =
                      cloud
                          .rest()
                          .get(Api.LOGGING, Rest.path("v2/projects/%s/sinks/_Default", project));
                  List<LogSettings.Exclusion> exclusions =
                      Stream.concat(
                              read.list("exclusions").stream(),
                              older.join().found().orElse(List.of()).stream())
                          .filter(exclusion -> !exclusion.flag("disabled"))
                          .map(
                              exclusion ->
                                  new LogSettings.Exclusion(
                                      exclusion.text("name"), exclusion.text("filter")))
                          .distinct()
                          .toList();
                  return new LogSettings(
                      exclusions,
                      !read.flag("disabled")
                          && read.required("destination").endsWith("/buckets/_Default"),
                      null);
                })
            .join();
    return older
        .join()
        .flatMap(unused -> sink)
        .map(
            settings ->
                new LogSettings(
                    settings.exclusions(),
                    settings.defaultSinkOn(),
                    retention.join().found().orElse(null)));
  }
}
