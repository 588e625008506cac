package dev.flexdoctor.rules.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.testing.FakeLaunch;
import dev.flexdoctor.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataTest {
  private static final String SECRET = "hunter2-correct-horse";

  @TempDir Path folder;

  private Run preflight(String metadata, String... flags) throws IOException {
    String file = FakeLaunch.write(folder.resolve("etl_metadata.json"), metadata);
    return Run.offline(
        Stream.concat(
                Stream.of("preflight", "--offline", "--format=json", "--metadata-file", file),
                Stream.of(flags))
            .toArray(String[]::new));
  }

  private static String declaring(String name, String members) {
    return "{'name':'etl','parameters':[\n{'name':'%s','label':'L','helpText':'H'%s}]}"
        .formatted(name, members == null ? "" : "," + members);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
                                                | p=1                               |
                                                | ``                                | confirmed
                                                | p=                                | possible
                                                | p=1,sdk_container_image=i,machine_type=m |
                                                | p=1,other=2                       | possible
                                                | p=a,b                             | confirmed
                                                | ^~^p=a,b                          |
          'isOptional':true                     | ``                                |
          'is_optional':true                    | ``                                |
          'isOptional':false                    | ``                                | confirmed
          'defaultValue':'x'                    | ``                                | possible
          'parentName':'mode'                   | ``                                |
          '_comment':'c','isGcsReadFile':true,'image':'i','paramType':'TEXT' | p=1  |
          'regexes':['^gs://.+$']               | p=gs://b/o                        |
          'regexes':['^gs://.+$']               | p=/tmp/o                          | confirmed
          'regexes':['^gs://.+$']               | p=                                | confirmed
          'regexes':['^gs://.+$'],'isOptional':true | p=                            | possible
          'regexes':['[a-z]+']                  | p=Table_1                         |
          'regexes':['[[:digit:]]+','^x']       | p=12                              | confirmed
          'regexes':['^(?!x).*$']               | p=x                               |
          'regexes':['(((a{999}){999}){999})b'] | p=x                               |
          """)
  void judgesParameters(String members, String parameters, String confidence) throws IOException {
    Run run = preflight(declaring("p", members), "--parameters=" + parameters);
    assertThat(run.causes())
        .isEqualTo(
            confidence == null ? List.of() : List.of("template-parameters-invalid " + confidence));
    assertThat(run.exit()).isEqualTo("confirmed".equals(confidence) ? 1 : 0);
  }

  @Test
  void withoutALaunchNoParameterIsMissing() throws IOException {
    Run run = preflight(declaring("p", null));
    assertThat(run.exit()).isZero();
    assertThat(run.ids("notChecked")).contains("template-parameters-invalid", "egress-blocked");
  }

  @Test
  void aRequiredParameterThatAFlagSuppliesOnlyWarns() throws IOException {
    assertThat(
            preflight(declaring("temp_location", null), "etl", "--temp-location=gs://b/t").causes())
        .containsExactly("template-parameters-invalid possible");
  }

  @ParameterizedTest
  @ValueSource(strings = {"${ENV}_table", "{PROJECT}", "{NOT_A_NAME}", "100%s"})
  void aParametersNameStaysText(String name) throws IOException {
    Run run = preflight(declaring(name, null), "etl", "--project=data-prod");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.json().list("causes").get(0).text("summary")).contains(name);
  }

  @Test
  void aWholeSpecServesAsMetadata() throws IOException {
    assertThat(preflight("{'image':'i','metadata':" + declaring("p", null) + "}", "etl").out())
        .contains("parameter p is missing");
  }

  @Test
  void warnsOfWhatGcloudsBuildRefuses() throws IOException {
    Run run = preflight(declaring("p", null).replace("helpText", "help_text").replace("'L'", "''"));
    assertThat(run.causes()).containsExactly("template-spec-unreadable possible");
    assertThat(run.out()).contains("etl_metadata.json:2", "has no label", "written help_text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"project", "region"})
  void warnsOfADeclaredReservedOption(String name) throws IOException {
    Run run = preflight(declaring(name, null), "etl");
    assertThat(run.causes()).contains("pipeline-options-overridden possible");
    assertThat(run.exit()).isZero();
  }

  @Test
  void malformedJsonGetsItsFileLineAndReason() throws IOException {
    Run run = preflight("{\n'name':'etl'\n'parameters':[]}");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).contains("etl_metadata.json:3", "expected a comma");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--parameters=p=%s",
        "--parameters=other=%s",
        "--parameters=p=a,%s",
        "--parameters=p=a,x %s=1",
        "--parameters=p=1,password=a,%s=1",
        "--parameters=%s",
        "--additional-pipeline-options=key=%1$s,key=%1$s",
        "password=%s"
      })
  void showsNoValue(String flag) throws IOException {
    Run run = preflight(declaring("p", "'regexes':['^[0-9]+$']"), flag.formatted(SECRET));
    assertThat(run.exit()).isIn(0, 1, 2);
    assertThat(run.out() + run.err()).isNotEmpty().doesNotContain(SECRET);
  }
}
