package dev.flexdoctor.collect.logs;

import static dev.flexdoctor.evidence.access.AccessEvidence.ACCESS;
import static dev.flexdoctor.evidence.network.NetworkEvidence.NETWORK;

import com.google.cloud.audit.AuditLog;
import com.google.common.collect.Streams;
import com.google.logging.v2.LogEntry;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.cloud.Source;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.access.Policies;
import dev.flexdoctor.evidence.history.ConfigChange;
import dev.flexdoctor.evidence.history.ConfigChange.Subject;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.network.NetworkEvidence;
import dev.flexdoctor.evidence.network.NetworkName;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads whether networks or grants were changed since a launch, from the admin activity log. */
public final class ConfigChanges {
  private static final String NETWORK_METHODS =
      "compute[.](firewalls|routes|routers|networks|subnetworks|globalForwardingRules)[.]|irewallPolicies[.]|^dns[.]|PolicyBasedRoute";
  private static final String ACCESS_METHODS =
      "[sS]etIam|(Update|Delete)Role|iam[.]v2|storage[.](buckets|managedFolders)[.]|MoveProject";
  private static final Pattern OF_ACCESS = Pattern.compile(ACCESS_METHODS);

  private ConfigChanges() {}

  /** Blocks. Gives the latest change of each subject, in the projects that the launch uses. */
  public static Fact<List<ConfigChange>> since(Cloud cloud, Instant launched, Evidence evidence) {
    Launch launch = evidence.launch();
    List<String> projects =
        Streams.concat(
                launch.project().found().stream(),
                evidence
                    .find(NETWORK)
                    .map(NetworkEvidence::name)
                    .map(NetworkName::project)
                    .stream(),
                evidence.find(ACCESS).stream()
                    .flatMap(access -> access.policies().ancestries().stream())
                    .map(Policies.Ancestry::project))
            .distinct()
            .map("projects/"::concat)
            .toList();
    String filter =
        "%s AND protoPayload.methodName=~%s AND timestamp>=%s"
            .formatted(
                LogFilter.streams(List.of(LogStream.AUDIT)),
                LogFilter.quote(NETWORK_METHODS + "|" + ACCESS_METHODS),
                LogFilter.quote(launched.toString()));
    Reads reads = cloud.reads();
    Source source =
        CloudLogging.source("the changes since the launch", String.join(", ", projects));
    Reads.PageCall<ConfigChange> pages =
        new CloudLogging(cloud).entries(projects, filter, true, ConfigChanges::changeOf);
    Predicate<List<ConfigChange>> enough =
        changes -> latestOfEach(changes).size() == Subject.values().length;
    return reads.steps(source, () -> latestOfEach(reads.pages(pages, enough))).join();
  }

  private static List<ConfigChange> latestOfEach(List<ConfigChange> newestFirst) {
    return Stream.of(Subject.values())
        .flatMap(
            subject -> newestFirst.stream().filter(change -> change.subject() == subject).limit(1))
        .toList();
  }

  private static Optional<ConfigChange> changeOf(LogEntry entry) throws IOException {
    AuditLog audit = AuditLog.parseFrom(entry.getProtoPayload().getValue());
    return Optional.of(
        new ConfigChange(
            CloudLogging.instant(entry.getTimestamp()),
            OF_ACCESS.matcher(audit.getMethodName()).find() ? Subject.ACCESS : Subject.NETWORK,
            audit.getMethodName(),
            audit.getResourceName()));
  }
}
