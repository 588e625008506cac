package dev.flexdoctor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.testing.FakeCloud;
import dev.flexdoctor.testing.FakeCloud.Reply;
import dev.flexdoctor.testing.FakeIam;
import dev.flexdoctor.testing.FakeImage;
import dev.flexdoctor.testing.FakeJob;
import dev.flexdoctor.testing.FakeLaunch;
import dev.flexdoctor.testing.Run;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What is downloaded, when, and what a run says if that fails. */
class ImageDownloadsTest {
  private static final String MISTYPED = "template-env-invalid confirmed";

  @RegisterExtension final FakeCloud cloud = new FakeCloud();
  @TempDir Path cache;
  private final FakeJob job = new FakeJob(cloud);
  private final FakeImage image =
      FakeImage.python().env("FLEX_TEMPLATE_PYTHON_PY_FILE", "/template/mian.py");

  @Test
  void aSecondRunDownloadsNoLayerAndTheCacheHoldsNoSecret() throws IOException {
    image
        .file("/etc/pip.conf", "[global]\nindex-url = https://me:hunter2@pypi.corp/simple")
        .stagedRequirements("git+https://hunter2@git.corp/etl.git")
        .env("DB_PASSWORD", "hunter2")
        .serve(cloud, FakeIam.IMAGE);

    Run first = preflight();
    List<String> downloaded = downloads();
    Run second = preflight();

    assertThat(first.causes()).contains(MISTYPED);
    assertThat(second).isEqualTo(first);
    assertThat(downloads())
        .isEqualTo(downloaded)
        .containsExactlyInAnyOrderElementsOf(image.layerDigests());
    Path folder = cache.resolve("flexdoctor/images");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    for (File entry : folder.toFile().listFiles()) {
      try (InputStream content = new GZIPInputStream(Files.newInputStream(entry.toPath()))) {
        assertThat(new String(content.readAllBytes(), UTF_8)).doesNotContain("hunter2");
      }
      Files.writeString(entry.toPath(), "damaged");
    }
    assertThat(preflight()).isEqualTo(first);
  }

  @Test
  void aNewBuildUnderTheSameTagIsJudgedAnewFromItsNewLayers() {
    image.serve(cloud, FakeIam.IMAGE);
    assertThat(preflight().causes()).contains(MISTYPED);
    int before = downloads().size();

    image.layer().file("/template/mian.py", FakeImage.MAIN_PY).serve(cloud, FakeIam.IMAGE);

    assertThat(preflight().causes()).doesNotContain(MISTYPED);
    assertThat(downloads()).hasSize(before + 1);
  }

  @Test
  void jobsThatShareAnImageDownloadItOnceAndAllAreBlocked() throws IOException {
    image.serve(cloud, FakeIam.IMAGE);
    job.preflight();
    String change =
        "{'address':'google_dataflow_flex_template_job.j%1$d','type':'google_dataflow_flex_template_job','change':{'actions':['create'],'after':{'name':'j%1$d','container_spec_gcs_path':'gs://templates/etl.json'}}}";
    String plan =
        FakeLaunch.write(
            cache.resolve("plan.json"),
            "{'resource_changes':[%s,%s,%s]}"
                .formatted(change.formatted(1), change.formatted(2), change.formatted(3)));

    Run run = cloud.run("preflight", "--terraform-plan=" + plan, "--format=json");

    assertThat(run.causes()).filteredOn(MISTYPED::equals).hasSize(3);
    assertThat(downloads()).doesNotHaveDuplicates();
  }

  @Test
  void aLayerThatIsNotWhatItsDigestSaysIsNotBelievedOrKept() {
    image.packed(FakeImage.Packing.PLAIN).serve(cloud, FakeIam.IMAGE);
    String top = image.layerDigests().get(2);
    cloud.intercept(
        request -> request.route().endsWith(top) ? Reply.of(200, new byte[2048], Map.of()) : null);

    Run run = preflight();
    image.serve(cloud, FakeIam.IMAGE);

    assertThat(run.causes()).doesNotContain(MISTYPED);
    assertThat(run.out()).contains("digest");
    assertThat(preflight().causes()).contains(MISTYPED);
  }

  @Test
  void aPreflightThatRunsOutOfTimeDoesNotPass() {
    image.serve(cloud, FakeIam.IMAGE);
    stallLayers();

    assertThat(preflight("--timeout=3s").exit()).isEqualTo(3);
  }

  @Test
  void aPreflightThatSkipsALayerForItsSizeDoesNotPass() {
    image.hugeLayer(3_000_000_000L).serve(cloud, FakeIam.IMAGE);

    Run run = preflight();

    assertThat(run.exit()).isEqualTo(3);
    assertThat(run.out()).contains("over-limit");
  }

  @Test
  void aTerminalSeesTheDownloadsProgress() {
    image.serve(cloud, FakeIam.IMAGE);
    cloud.intercept(
        request -> {
          Thread.sleep(isLayer(request) ? 1000 : 0);
          return null;
        });

    assertThat(Run.onTerminal(cloud.environment(), job.preflight().toArray(String[]::new)).err())
        .contains("█");
  }

  @Test
  void aDiagnosisAsksForNoLayerThatCannotChangeItsCause() {
    image.serve(cloud, FakeIam.IMAGE);
    job.launcherStarted(100).jobFileWritten(110).timesOut();

    assertThat(job.diagnose().causes()).containsExactly("program-does-not-exit likely");
    assertThat(downloads()).isEmpty();
  }

  private void stallLayers() {
    cloud.intercept(
        request -> {
          Thread.sleep(isLayer(request) ? Long.MAX_VALUE : 0);
          return null;
        });
  }

  private boolean isLayer(FakeCloud.Request request) {
    return image.layerDigests().stream().anyMatch(request.route()::endsWith);
  }

  private List<String> downloads() {
    return cloud.requests().stream()
        .filter(this::isLayer)
        .map(request -> request.route().replaceFirst(".*/", ""))
        .toList();
  }

  private Run preflight(String... more) {
    Map<String, String> environment = cloud.environment();
    environment.put("XDG_CACHE_HOME", cache.toString());
    return Run.with(
        environment,
        new byte[0],
        Stream.concat(job.preflight(more).stream(), Stream.of("--format=json"))
            .toArray(String[]::new));
  }
}
