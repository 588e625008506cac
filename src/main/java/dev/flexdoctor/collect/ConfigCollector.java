package dev.flexdoctor.collect;

import dev.flexdoctor.collect.access.AccessCollector;
import dev.flexdoctor.collect.cloud.Buckets;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.image.ImageCollector;
import dev.flexdoctor.collect.image.ImageRequest;
import dev.flexdoctor.collect.logs.LogSettingsCollector;
import dev.flexdoctor.collect.network.NetworkCollector;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.access.AccessEvidence;
import dev.flexdoctor.evidence.history.LogSettings;
import dev.flexdoctor.evidence.image.ImageEvidence;
import dev.flexdoctor.evidence.network.NetworkEvidence;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Reads today's configuration for a launch: its accounts, its network, its image and its logging.
 */
public final class ConfigCollector {
  private ConfigCollector() {}

  /**
   * Starts loading the slowest library, on the core that is idle while the arguments are parsed.
   */
  public static void preload() {
    Reads.inBackground(NetworkCollector::preload);
  }

  /** Starts what needs no name but the project, and loads the slowest libraries meanwhile. */
  public static void warmUp(Cloud cloud, String project) {
    Reads.inBackground(() -> NetworkCollector.warmUp(cloud, project));
    AccessCollector.warmUp(cloud, project);
    var unused = LogSettingsCollector.start(cloud, project);
    Reads.inBackground(new Buckets(cloud)::client);
  }

  /** Adds the configuration to what is known, and what it tells to the launch's names. */
  public static Evidence collect(Cloud cloud, Evidence known, ImageRequest request) {
    Launch launch = known.launch();
    CompletableFuture<AccessEvidence> access =
        Reads.fork(() -> AccessCollector.collect(cloud, launch));
    CompletableFuture<NetworkEvidence> network =
        Reads.fork(() -> NetworkCollector.collect(cloud, launch));
    Optional<CompletableFuture<Fact<LogSettings>>> logging =
        Optional.ofNullable(launch.project())
            .map(project -> LogSettingsCollector.start(cloud, project));
    ImageEvidence image = ImageCollector.collect(cloud, launch, request);
    return known.toBuilder()
        .launch(
            network
                .join()
                .complete(launch)
                .orElse(Launch.builder().language(image.language()).build()))
        .access(access.join())
        .network(network.join())
        .image(image)
        .logSettings(logging.map(CompletableFuture::join).orElse(null))
        .build();
  }
}
