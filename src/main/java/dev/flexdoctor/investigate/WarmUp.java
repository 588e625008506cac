package dev.flexdoctor.investigate;

import dev.flexdoctor.collect.access.AccessCollector;
import dev.flexdoctor.collect.cloud.Buckets;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.image.ImageCollector;
import dev.flexdoctor.collect.logs.CloudLogging;
import dev.flexdoctor.collect.logs.LogSettingsCollector;
import dev.flexdoctor.collect.network.NetworkCollector;
import dev.flexdoctor.evidence.Launch;

/** Starts work before it is known to be needed. Without it every answer is the same, and later. */
public final class WarmUp {
  private WarmUp() {}

  /** Loads the slowest library, on the core that is idle while the arguments are parsed. */
  public static void beforeArguments() {
    Reads.inBackground(NetworkCollector::loadLibrary);
  }

  /** The log queries give the names that all else waits for, so they get the processor first. */
  static void forJob(Cloud cloud, String project) {
    Reads.inBackground(
        () -> {
          new CloudLogging(cloud).connect();
          forProject(cloud, project);
        });
  }

  /** Starts the reads that need no name but the project's. */
  static void forProject(Cloud cloud, String project) {
    Reads.inBackground(() -> NetworkCollector.startProjectReads(cloud, project));
    AccessCollector.startProjectReads(cloud, project);
    var unused = LogSettingsCollector.start(cloud, project);
    Reads.inBackground(new Buckets(cloud)::client);
  }

  /** The manifest starts the longest chain of calls. */
  static void forImage(Cloud cloud, Launch launch) {
    ImageCollector.startManifest(cloud, launch);
  }
}
