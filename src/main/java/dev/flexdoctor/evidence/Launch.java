package dev.flexdoctor.evidence;

import static java.util.Objects.requireNonNullElse;

import com.google.auto.value.AutoBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The names and settings of one launch, past or planned. Null always means unknown, never "the
 * default": whoever knows that a default applies writes it in.
 *
 * @param image as written; {@link #imageName()} parses it
 * @param staging the staging location; launch files go under {@link #launchFolder()}
 * @param network a name or a link, as written
 * @param subnetwork a link, as written; null when only a network was named
 * @param networkTags the launcher's tags, if they were seen
 */
public record Launch(
    @Nullable JobId jobId,
    @Nullable String jobName,
    @Nullable String project,
    @Nullable String region,
    @Nullable String zone,
    @Nullable String serviceAccount,
    @Nullable String image,
    @Nullable Language language,
    @Nullable GcsPath staging,
    @Nullable String network,
    @Nullable String subnetwork,
    @Nullable Boolean externalIp,
    @Nullable List<String> networkTags,
    @Nullable List<String> experiments,
    @Nullable String machineType,
    @Nullable String kmsKey,
    @Nullable Duration timeout) {

  public static final Launch UNKNOWN = builder().build();
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(12);

  @AutoBuilder
  public interface Builder {
    Builder jobId(@Nullable JobId value);

    Builder jobName(@Nullable String value);

    Builder project(@Nullable String value);

    Builder region(@Nullable String value);

    Builder zone(@Nullable String value);

    Builder serviceAccount(@Nullable String value);

    Builder image(@Nullable String value);

    Builder language(@Nullable Language value);

    Builder staging(@Nullable GcsPath value);

    Builder network(@Nullable String value);

    Builder subnetwork(@Nullable String value);

    Builder externalIp(@Nullable Boolean value);

    Builder networkTags(@Nullable List<String> value);

    Builder experiments(@Nullable List<String> value);

    Builder machineType(@Nullable String value);

    Builder kmsKey(@Nullable String value);

    Builder timeout(@Nullable Duration value);

    Launch build();
  }

  public static Builder builder() {
    return new AutoBuilder_Launch_Builder();
  }

  public Builder toBuilder() {
    return new AutoBuilder_Launch_Builder(this);
  }

  /** This launch, with what it does not know taken from the other. */
  public Launch orElse(Launch other) {
    return new Launch(
        first(jobId, other.jobId),
        first(jobName, other.jobName),
        first(project, other.project),
        first(region, other.region),
        first(zone, other.zone),
        first(serviceAccount, other.serviceAccount),
        first(image, other.image),
        first(language, other.language),
        first(staging, other.staging),
        first(network, other.network),
        first(subnetwork, other.subnetwork),
        first(externalIp, other.externalIp),
        first(networkTags, other.networkTags),
        first(experiments, other.experiments),
        first(machineType, other.machineType),
        first(kmsKey, other.kmsKey),
        first(timeout, other.timeout));
  }

  /** Where the launcher runs: a zone may lie outside the job's region. */
  public Optional<String> vmRegion() {
    return Optional.ofNullable(zone)
        .map(name -> name.replaceFirst("-[a-z]$", ""))
        .or(() -> Optional.ofNullable(region));
  }

  public Optional<ImageName> imageName() {
    return Optional.ofNullable(image).flatMap(ImageName::parse);
  }

  /** Empty when no subnet was named, or its link is malformed. */
  public Optional<SubnetName> subnet() {
    return Optional.ofNullable(subnetwork)
        .flatMap(link -> SubnetName.parse(link, requireNonNullElse(project, "PROJECT")));
  }

  /**
   * Where the job file, the result and console_logs go. A planned launch has a stand-in for its id.
   */
  public Optional<GcsPath> launchFolder() {
    return Optional.ofNullable(staging)
        .map(path -> path.resolve("template_launches/" + (jobId == null ? "JOB_ID" : jobId)));
  }

  public Duration timeLimit() {
    return requireNonNullElse(timeout, DEFAULT_TIMEOUT);
  }

  private static <T> @Nullable T first(@Nullable T preferred, @Nullable T fallback) {
    return preferred != null ? preferred : fallback;
  }

  /** An unknown language may be any. */
  public boolean mayBe(Language wanted) {
    return language == null || language == wanted;
  }
}
