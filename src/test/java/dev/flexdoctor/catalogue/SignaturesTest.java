package dev.flexdoctor.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import com.google.re2j.Pattern;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.testing.Run;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each signature's cause, through {@code diagnose --logs}, beside the log that only resembles it.
 */
class SignaturesTest {
  private static final Map<String, String> SURROUNDINGS =
      Map.of(
          "other",
          "%s",
          "gcloud",
          "ERROR: (gcloud.dataflow.flex-template.run) %s",
          "vm",
          "Failed to start the VM, launcher-202611030100001234567890123456789, used for"
              + " launching because of status code: INTERNAL, reason: %s",
          "machine",
          "%s\ncloudservice.service: Failed with result 'exit-code'.",
          "program",
          "Executing: python /template/main.py\n%s\npython failed with exit status 1",
          "worker",
          "Worker configuration: n1-standard-1 in us-east1-b.\nError message from worker: %s");

  /** Rows of a cause, a log that shows it and a log that does not. */
  static List<Arguments> rows() throws IOException {
    return Splitter.on("\n\n")
        .splitToStream(Resources.toString(Resources.getResource("signatures.txt"), UTF_8))
        .map(row -> Arguments.of(row.lines().toArray()))
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("rows")
  void theCauseIsFirstAndItsLookalikeIsNotBlamed(String id, String hit, String lookalike) {
    assertThat(diagnose(hit).ids("causes")).first().isEqualTo(id);
    assertThat(diagnose(lookalike).causes()).doesNotContain(id + " confirmed", id + " likely");
  }

  @Test
  void everyCauseWithASignatureHasARow() throws IOException {
    assertThat(Catalogue.ALL.stream().filter(cause -> !cause.signatures().isEmpty()).map(Cause::id))
        .isSubsetOf(rows().stream().map(row -> (String) row.get()[0]).collect(toSet()));
  }

  @Test
  void idsAreUnique() {
    assertThat(Catalogue.ALL)
        .extracting(Cause::id)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[a-z]+(-[a-z]+)+"));
  }

  @Test
  void everyPatternCompilesAndEveryNameIsASlot() {
    List<String> slots = Arrays.stream(Placeholder.values()).map(Placeholder::name).toList();
    ResourceNames names = ResourceNames.of(Launch.UNKNOWN);
    for (Cause cause : Catalogue.ALL) {
      assertThat(names.fill(cause.fix()).toString()).doesNotContain("{");
      for (Signature signature : cause.signatures()) {
        assertThat(names.fill(signature.summary() + " " + signature.fix())).doesNotContain("{");
        Stream.of(signature.required(), signature.forbidden(), signature.naming())
            .flatMap(List::stream)
            .forEach(
                pattern ->
                    assertThat(Pattern.compile(pattern).namedGroups().keySet()).isSubsetOf(slots));
      }
    }
  }

  /** Quadratic work on any of these lines would not end. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.",
        "403 ",
        "gs://",
        "File \"",
        "at a(",
        "password=",
        "Executing: /",
        "0",
        " ",
        "\t",
        "\"",
        "--a "
      })
  void aHostileLineDoesNotHideTheError(String piece) {
    String line = "Error: " + piece.repeat(400_000 / piece.length());

    assertThat(
            diagnose("program: " + line + "\\nImportError: No module named orders").ids("causes"))
        .first()
        .isEqualTo("python-import-error");
  }

  @Test
  void explainSuggestsTheIdThatWasMeant() {
    Run run = Run.offline("explain", "zone-stokout");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("zone-stockout").hasLineCount(1);
    assertThat(Run.offline("explain", "zone-stockout").out())
        .contains(VmCauses.ZONE_STOCKOUT.title());
  }

  private static Run diagnose(String log) {
    List<String> whereAndText = Splitter.on(": ").limit(2).splitToList(log);
    String text =
        requireNonNull(SURROUNDINGS.get(whereAndText.get(0)))
            .formatted(whereAndText.get(1).replace("\\n", "\n"));
    Run run = Run.piping(text, "diagnose", "--logs", "-", "--format=json");
    assertThat(run.exit()).as(run.err()).isIn(0, 1, 3);
    return run;
  }

  @ParameterizedTest
  @CsvSource({
    "customConstraints/custom.machineTypes, gcloud org-policies describe custom.machineTypes",
    "constraints/compute.managed.vmExternalIpAccess, gcloud org-policies describe"
        + " compute.managed.vmExternalIpAccess",
    "constraints/gcp.resourceLocations, gcloud resource-manager org-policies describe"
        + " gcp.resourceLocations"
  })
  void aPolicyIsDescribedByTheCommandThatKnowsItsKind(String constraint, String command) {
    assertThat(diagnose("vm: Constraint " + constraint + " violated for project etl").out())
        .contains(command + " --project=");
  }
}
