package dev.flexdoctor.rules.network;

import static dev.flexdoctor.evidence.network.NetworkEvidence.NETWORK;

import dev.flexdoctor.collect.network.NetworkCollector;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.rules.Rules;
import dev.flexdoctor.testing.FakeCloud;
import dev.flexdoctor.testing.FakeVpc;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.DynamicTest;

/** A launch without an external IP in a healthy VPC, for a test to change and then judge. */
final class Trial implements AutoCloseable {
  static final String ACCOUNT = "worker@data-prod.iam.gserviceaccount.com";

  final FakeCloud cloud = new FakeCloud();
  final FakeVpc vpc = new FakeVpc(cloud);
  private final Launch.Builder launch =
      Launch.builder()
          .project(FakeCloud.PROJECT)
          .region(FakeVpc.REGION)
          .subnetwork(vpc.subnetUrl())
          .serviceAccount(ACCOUNT)
          .image("europe-west4-docker.pkg.dev/data-prod/etl/pipeline:v7")
          .externalIp(false);

  private String denied = "^$";

  static DynamicTest test(String name, Consumer<Trial> change, Consumer<Trial> check) {
    return DynamicTest.dynamicTest(
        name,
        () -> {
          try (Trial trial = new Trial()) {
            change.andThen(check).accept(trial);
          }
        });
  }

  FakeVpc with(Consumer<Launch.Builder> change) {
    change.accept(launch);
    return vpc;
  }

  FakeVpc tagged(String tag) {
    return with(builder -> builder.networkTags(List.of(tag)));
  }

  FakeVpc denying(String routes) {
    denied = routes;
    return vpc;
  }

  Evidence evidence() {
    cloud.deny(denied);
    return Evidence.of(launch.build(), Instant.EPOCH)
        .with(NETWORK, NetworkCollector.collect(cloud.cloud(), launch.build()));
  }

  List<Outcome> outcomes() {
    return Rules.ALL.checkConfiguration(evidence());
  }

  @Override
  public void close() {
    cloud.close();
  }
}
