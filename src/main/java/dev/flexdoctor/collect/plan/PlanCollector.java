package dev.flexdoctor.collect.plan;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.flexdoctor.collect.ConfigCollector;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.image.ImageCollector;
import dev.flexdoctor.collect.image.ImageRequest;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.Language;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.Project;
import dev.flexdoctor.evidence.image.ImageEvidence;
import dev.flexdoctor.evidence.plan.Pending;
import dev.flexdoctor.evidence.plan.Target;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gathers the evidence for planned launches. */
public final class PlanCollector {
  /** Each launch may stream an image, so only this many are read at once. */
  private static final int LAUNCHES_AT_ONCE = 8;

  private static final Gap NO_SPEC =
      Gap.notGiven(
          "The spec's location is not known",
          "Pass --template-file-gcs-location, or a request that names it in full");
  private static final Gap NO_PROJECT = Gap.notGiven("The project is not known", "Pass --project");

  /** Parts of a template that the user gave in place of the published ones. */
  public record StandIns(
      @Nullable String image,
      @Nullable Language language,
      @Nullable Metadata metadata,
      @Nullable Path source,
      @Nullable Path requirements) {}

  private final Cloud cloud;
  private final @Nullable Gap offline;
  private final StandIns standIns;
  private final Instant now;

  /** Given a reason for being offline, it touches neither credentials nor the network. */
  public PlanCollector(Cloud cloud, @Nullable Gap offline, StandIns standIns, Instant now) {
    this.cloud = cloud;
    this.offline = offline;
    this.standIns = standIns;
    this.now = now;
  }

  public List<Evidence> collect(List<LaunchRequest> requests) {
    List<Evidence> collected = new ArrayList<>();
    for (List<LaunchRequest> batch : Lists.partition(requests, LAUNCHES_AT_ONCE)) {
      batch.stream()
          .map(request -> Reads.fork(() -> collect(request)))
          .toList()
          .forEach(started -> collected.add(started.join()));
    }
    return collected;
  }

  private Evidence collect(LaunchRequest request) {
    try {
      String project = offline == null ? request.project() : null;
      return read(project == null ? request : request.inProject(cloud.projectId(project)));
    } catch (Malformed e) {
      // A Terraform plan's other resources are looked into only once the launch's names are known.
      throw e.asBadInput("");
    }
  }

  private Evidence read(LaunchRequest request) {
    CompletableFuture<Fact<Spec>> reading = readSpec(request);
    String project = offline == null ? request.project() : null;
    if (project == null) {
      Fact<Spec> spec = reading.join();
      PlannedLaunch planned = new PlannedLaunch(request, spec, standIns);
      Fact<Target> target = Fact.unavailable(requireNonNullElse(offline, NO_PROJECT));
      Launch launch = planned.launch(Fact.absent());
      return Evidence.of(launch, now)
          .image(readImage(launch))
          .plan(planned.plan(launch, target))
          .build();
    }
    ConfigCollector.warmUp(cloud, project);
    TargetCollector targets =
        new TargetCollector(cloud, project, request.region(), request.jobName());
    PlannedLaunch planned = new PlannedLaunch(request, reading.join(), standIns);
    Fact<Project> owner = planned.needsProject() ? cloud.project(project).join() : Fact.absent();
    Launch launch = cloud.withProjectIds(planned.launch(owner));
    CompletableFuture<Target> target =
        Reads.fork(
            () ->
                targets.finish(
                    launch, planned.staging(owner), planned.separateTemp().orElse(null)));
    Evidence known = Evidence.of(launch, now).identity(cloud.login().identity()).build();
    Evidence read =
        standIns.image() == null
            ? ConfigCollector.collect(cloud, known, imageRequest(ImageRequest.Place.REGISTRY))
            : withStandInImage(known, planned.spec().image());
    return read.toBuilder().plan(planned.plan(read.launch(), Fact.of(target.join()))).build();
  }

  // The stand-in may be a local tag, so the way to the registry is judged for the spec's image.
  private Evidence withStandInImage(Evidence known, @Nullable String published) {
    Launch launch = known.launch();
    CompletableFuture<ImageEvidence> image = Reads.fork(() -> readImage(launch));
    boolean local = launch.imageName().filter(name -> !name.host().equals("docker.io")).isEmpty();
    Evidence pulled =
        local
            ? known.toBuilder().launch(launch.toBuilder().image(published).build()).build()
            : known;
    Evidence read =
        ConfigCollector.collect(
            cloud, pulled, ImageRequest.of(ImageRequest.Place.ENGINE, ImageRequest.Depth.CONFIG));
    return read.toBuilder().launch(launch.orElse(read.launch())).image(image.join()).build();
  }

  private ImageEvidence readImage(Launch launch) {
    if (offline == null) {
      return ImageCollector.collect(
          cloud,
          launch,
          imageRequest(
              standIns.image() == null
                  ? ImageRequest.Place.REGISTRY
                  : ImageRequest.Place.ENGINE_THEN_REGISTRY));
    }
    // The engine's copy of a spec's image may be stale, so it is read only if it was asked for.
    return ImageCollector.collect(
        cloud,
        launch.toBuilder().image(standIns.image()).build(),
        imageRequest(ImageRequest.Place.ENGINE));
  }

  private ImageRequest imageRequest(ImageRequest.Place place) {
    return new ImageRequest(
        place, ImageRequest.Depth.PROGRAM, standIns.source(), standIns.requirements());
  }

  private CompletableFuture<Fact<Spec>> readSpec(LaunchRequest request) {
    String location = request.spec();
    Spec inline = request.inlineSpec();
    if (inline != null) {
      return CompletableFuture.completedFuture(Fact.of(inline));
    }
    Optional<Gap> unreadable =
        request.changes().ofSpec(location).map(Pending::gap).or(() -> Optional.ofNullable(offline));
    if (location == null || unreadable.isPresent()) {
      return CompletableFuture.completedFuture(Fact.unavailable(unreadable.orElse(NO_SPEC)));
    }
    return Spec.fetch(cloud, location);
  }
}
