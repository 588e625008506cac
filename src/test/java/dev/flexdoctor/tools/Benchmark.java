package dev.flexdoctor.tools;

import dev.flexdoctor.testing.Child;
import dev.flexdoctor.testing.FakeCloud;
import dev.flexdoctor.testing.FakeIam;
import dev.flexdoctor.testing.FakeJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Times bin/flexdoctor beside gcloud and jq, against loopback servers. It needs both, and GNU time.
 */
public final class Benchmark {
  private static final int RUNS = 5;
  private static final String SMALL_LOG =
      "src/test/resources/cases/module-not-found-gcloud-fields.json";

  private record Cost(double seconds, long megabytes) {}

  private final Path scratch = Files.createTempDirectory("flexdoctor-benchmark");

  private Benchmark() throws IOException {}

  public static void main(String[] args) throws IOException {
    Benchmark benchmark = new Benchmark();
    System.out.println(
        "| Work | Time | Memory | Compared with | Ratio | Goal |\n|---|--:|--:|---|--:|---|");
    try (FakeCloud small = new FakeCloud();
        FakeCloud large = new FakeCloud();
        FakeCloud registry = new FakeCloud()) {
      benchmark.awaitClassArchive(small);
      benchmark.live(small, large);
      benchmark.largePreflights(registry);
      benchmark.offline(small);
    } finally {
      PathUtils.delete(benchmark.scratch);
    }
    // The servers' libraries leave threads behind.
    System.exit(0);
  }

  // The launcher makes it in the background.
  private void awaitClassArchive(FakeCloud cloud) throws IOException {
    do {
      median(cloud, 0, 1, flexdoctor("--version"));
    } while (Stream.of(scratch.resolve("cache/flexdoctor").toFile().list())
        .noneMatch(name -> name.endsWith(".jsa")));
  }

  private void live(FakeCloud small, FakeCloud large) throws IOException {
    FakeJob job = Workloads.silentLaunch(small, false);
    FakeJob crowded = Workloads.silentLaunch(large, true);
    List<String> preflight = job.preflight();
    Workloads.addLatency(small);
    Workloads.addLatency(large);
    Cost diagnose = ours(small, 1, "diagnose", job.id);
    faster(
        "`diagnose JOB_ID`",
        diagnose,
        "the same reads by gcloud",
        median(small, 0, 3, Workloads.byHand(job)),
        "10x");
    slower(
        "`diagnose`, a large project",
        ours(large, 1, "diagnose", crowded.id),
        diagnose,
        "at most 2x");
    slower(
        "`preflight`", ours(small, 1, preflight.toArray(String[]::new)), diagnose, "at most 1.5x");
    slower("`diagnose --last`", ours(small, 1, "diagnose", "--last"), diagnose, "");
    for (Map.Entry<String, Integer> check :
        new TreeMap<>(
                Map.of(
                    "entrypoint",
                    0,
                    "permissions",
                    0,
                    "private-access",
                    0,
                    "dns",
                    1,
                    "serial",
                    3,
                    "requirements",
                    0))
            .entrySet()) {
      slower(
          "`check " + check.getKey() + " JOB_ID`",
          ours(small, check.getValue(), "check", check.getKey(), job.id),
          diagnose,
          "");
    }
    slower("`logs JOB_ID`", ours(small, 0, "logs", job.id), diagnose, "");
    slower("`errors JOB_ID`", ours(small, 0, "errors", job.id), diagnose, "");
  }

  private void largePreflights(FakeCloud cloud) throws IOException {
    String[] preflight = new FakeJob(cloud).preflight().toArray(String[]::new);
    Workloads.mistypedImage().serve(cloud, FakeIam.IMAGE);
    Workloads.addLatency(cloud);
    Cost tiny = ours(cloud, 1, preflight);

    String plan = Workloads.terraformPlan(scratch.resolve("plan.json"), 37_000_000).toString();
    row(
        "`preflight`, a 37 MB Terraform plan",
        median(
            cloud,
            1,
            RUNS,
            List.of(
                List.of(
                    "env",
                    "FLEXDOCTOR_JAVA_OPTS=-XX:MaxRAM=512m",
                    "bin/flexdoctor",
                    "preflight",
                    "--terraform-plan",
                    plan))),
        "",
        "",
        "a 512 MB container");

    Workloads.largeImage().serve(cloud, FakeIam.IMAGE);
    Workloads.addLatency(cloud);
    cloud.limitBandwidth(20_000_000);
    row(
        "`preflight`, an 800 MB image at 20 MB/s",
        median(cloud, 1, 1, flexdoctor(preflight)),
        "",
        "",
        "");
    Cost again = median(cloud, 1, RUNS, flexdoctor(preflight));
    row(
        "The same again",
        again,
        "a tiny image, %.2f s".formatted(tiny.seconds()),
        "%.1fx its time".formatted(again.seconds() / tiny.seconds()),
        "at most 1.5x");
  }

  private static List<List<String>> flexdoctor(String... args) {
    return List.of(Stream.concat(Stream.of("bin/flexdoctor"), Stream.of(args)).toList());
  }

  private void offline(FakeCloud cloud) throws IOException {
    Cost gcloud = median(cloud, 0, RUNS, List.of(List.of("gcloud", "version")));
    for (String command : List.of("--help", "--version", "explain")) {
      faster("`" + command + "`", ours(cloud, 0, command), "`gcloud version`", gcloud, "3x");
    }
    faster("`demo`", ours(cloud, 0, "demo"), "`gcloud version`", gcloud, "");
    faster(
        "`diagnose --logs`, 4 kB",
        ours(cloud, 1, "diagnose", "--logs", SMALL_LOG),
        "`gcloud version`",
        gcloud,
        "2x");
    String export = Workloads.export(scratch.resolve("export.json"), 200_000_000).toString();
    Cost jq =
        median(
            cloud,
            0,
            3,
            List.of(List.of("jq", "-r", ".[] | .textPayload // .jsonPayload.message", export)));
    faster(
        "`diagnose --logs`, 200 MB",
        ours(cloud, 1, "diagnose", "--logs", export),
        "`jq` extracting the messages",
        jq,
        "2x");
    faster(
        "`errors --logs`, 200 MB",
        ours(cloud, 0, "errors", "--logs", export),
        "`jq` extracting the messages",
        jq,
        "");
    Workloads.export(Path.of(export), 1_000_000_000);
    row(
        "`diagnose --logs`, 1 GB",
        median(
            cloud,
            1,
            1,
            List.of(
                List.of(
                    "env",
                    "FLEXDOCTOR_JAVA_OPTS=-Xmx256m",
                    "bin/flexdoctor",
                    "diagnose",
                    "--logs",
                    export))),
        "",
        "",
        "a 256 MB heap");
  }

  private Cost ours(FakeCloud cloud, int exit, String... args) throws IOException {
    List<List<String>> command = flexdoctor(args);
    // The first run warms the servers and the file cache.
    median(cloud, exit, 1, command);
    return median(cloud, exit, RUNS, command);
  }

  private Cost median(FakeCloud cloud, int exit, int runs, List<List<String>> commands)
      throws IOException {
    Map<String, String> environment = new HashMap<>(cloud.environment());
    environment.putAll(
        Map.of(
            "CLOUDSDK_CONFIG",
            scratch.resolve("gcloud").toString(),
            "CLOUDSDK_CORE_CHECK_GCE_METADATA",
            "false",
            "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING",
            "true",
            "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK",
            "true",
            "CLOUDSDK_CORE_DISABLE_PROMPTS",
            "1",
            "NO_PROXY",
            "127.0.0.1",
            "no_proxy",
            "127.0.0.1",
            "https_proxy",
            environment.get("HTTPS_PROXY")));
    environment.put("XDG_CACHE_HOME", scratch.resolve("cache").toString());
    Path peak = scratch.resolve("peak");
    List<Cost> costs = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      for (List<String> command : commands) {
        Child child =
            Child.run(
                environment,
                Stream.concat(
                        Stream.of("time", "--quiet", "--format=%M", "--output=" + peak),
                        command.stream())
                    .toArray(String[]::new));
        if (child.exit() != exit) {
          throw new IllegalStateException(
              "only a right answer is timed: " + command + " gave " + child);
        }
      }
      costs.add(
          new Cost(
              (System.nanoTime() - start) / 1e9,
              Long.parseLong(Files.readString(peak).strip()) * 1024 / 1_000_000));
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    return costs.get(runs / 2);
  }

  private static void faster(String work, Cost cost, String other, Cost theirs, String goal) {
    row(
        work,
        cost,
        "%s, %.2f s".formatted(other, theirs.seconds()),
        "%.1fx faster".formatted(theirs.seconds() / cost.seconds()),
        goal);
  }

  private static void slower(String work, Cost cost, Cost diagnose, String goal) {
    row(
        work,
        cost,
        "`diagnose JOB_ID`",
        "%.1fx its time".formatted(cost.seconds() / diagnose.seconds()),
        goal);
  }

  private static void row(String work, Cost cost, String other, String ratio, String goal) {
    System.out.printf(
        "| %s | %.2f s | %d MB | %s | %s | %s |%n",
        work, cost.seconds(), cost.megabytes(), other, ratio, goal);
  }
}
