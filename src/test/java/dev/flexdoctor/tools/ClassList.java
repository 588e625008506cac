package dev.flexdoctor.tools;

import com.google.common.base.Splitter;
import dev.flexdoctor.testing.Authority;
import dev.flexdoctor.testing.Child;
import dev.flexdoctor.testing.FakeCloud;
import dev.flexdoctor.testing.FakeCredentials;
import dev.flexdoctor.testing.FakeIam;
import dev.flexdoctor.testing.FakeJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Records the classes that the usual commands load, from which the launcher makes its archive. A
 * stale list only slows the start.
 */
public final class ClassList {
  private static final Path LIST = Path.of("src/main/dist/startup.classlist");

  private final Set<String> loaded = new LinkedHashSet<>();

  private final Path scratch = Files.createTempDirectory("flexdoctor");

  private ClassList() throws IOException {}

  public static void main(String[] args) throws IOException, GeneralSecurityException {
    ClassList list = new ClassList();
    try (FakeCloud silent = new FakeCloud();
        FakeCloud slow = new FakeCloud()) {
      FakeJob job = Workloads.silentLaunch(silent, true);
      list.record(silent, "diagnose", job.id);
      list.recordAsAUser(silent, job);
      // The second preflight finds the image in the cache.
      list.record(silent, job.preflight().toArray(String[]::new));
      list.record(silent, job.preflight().toArray(String[]::new));
      list.record(silent, "check", "permissions", job.id, "--format=json");
      job =
          new FakeJob(slow)
              .goodLaunch(-9000, FakeIam.IMAGE)
              .launcherStarted(100)
              .wrote(700, "console_logs")
              .timesOut();
      job.vpc.privateAccessOff().nat().deny("deny", 9, "0.0.0.0/0");
      for (String command : List.of("diagnose", "logs", "errors")) {
        list.record(slow, command, job.id, "--format=json");
      }

      for (String command : List.of("--help", "explain", "demo", "preflight --help")) {
        list.record(slow, Splitter.on(' ').splitToList(command).toArray(String[]::new));
      }
      for (String log :
          List.of(
              "module-not-found-gcloud-fields.json",
              "main-class-missing-gcloud.yaml",
              "bigquery-denied-while-building.csv",
              "seven-minute-pull-console-glued.txt",
              "pull-denied-hand-wrapped.txt",
              "pip-build-fails-console-logs.jsonl")) {
        list.record(slow, "diagnose", "--logs", "src/test/resources/cases/" + log);
      }
    }
    Files.write(LIST, list.loaded);
    FileUtils.deleteQuietly(list.scratch.toFile());
    // The servers' libraries leave threads behind.
    System.exit(0);
  }

  /** With TLS and a login, as every real run is. */
  private void recordAsAUser(FakeCloud cloud, FakeJob job)
      throws IOException, GeneralSecurityException {
    Map<String, String> environment =
        cloud.environmentOverTls(Authority.certifying("localhost", scratch));
    cloud.on("registry/token", FakeCredentials.grant(FakeCloud.TOKEN));
    Path login =
        Files.writeString(
            scratch.resolve("login.json"),
            FakeCredentials.user(environment.get("FLEXDOCTOR_REGISTRY_MIRROR") + "/token"));
    environment.putAll(
        Map.of(
            "CLOUDSDK_AUTH_ACCESS_TOKEN", "", "GOOGLE_APPLICATION_CREDENTIALS", login.toString()));
    record(environment, "diagnose", job.id);
  }

  private void record(FakeCloud cloud, String... args) throws IOException {
    record(cloud.environment(), args);
  }

  private void record(Map<String, String> environment, String... args) throws IOException {
    Path dump = scratch.resolve("loaded");
    environment.put("XDG_CACHE_HOME", scratch.toString());
    environment.put("FLEXDOCTOR_JAVA_OPTS", "-Xshare:off -XX:DumpLoadedClassList=" + dump);
    Child.run(
        environment,
        Stream.concat(Stream.of("bin/flexdoctor"), Stream.of(args)).toArray(String[]::new));
    Files.readAllLines(dump).stream()
        .filter(line -> !line.startsWith("#") && !line.contains(" source: "))
        .map(line -> line.replaceFirst(" id: \\d+$", ""))
        .forEach(loaded::add);
  }
}
