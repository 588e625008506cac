package dev.flexdoctor.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.flexdoctor.catalogue.NetworkCauses;
import dev.flexdoctor.catalogue.VmCauses;
import dev.flexdoctor.collect.BadInput;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.network.LiveProber;
import dev.flexdoctor.diagnosis.Diagnosis;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.network.Probe;
import dev.flexdoctor.model.network.RequiredHost;
import dev.flexdoctor.rules.Doctor;
import dev.flexdoctor.rules.network.LiveFaults;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dns",
    description =
        "Resolve gcr.io, the image's host, Storage and Logging as the launcher's VPC would.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  flexdoctor check dns 2026-03-01_09_15_42-1234567890123456789",
      "  flexdoctor check dns --subnetwork regions/us-east1/subnetworks/etl",
      "  flexdoctor check dns --live --region us-east1"
    })
final class CheckDnsCommand extends NetworkCheck {
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--live",
      description =
          "Resolve and connect from this machine, which should be in the subnet. Without a job it"
              + " needs no credentials.")
  boolean live;

  @Option(
      names = "--resolver",
      paramLabel = "HOST:PORT",
      description = "With --live, the name server to ask. Default: this machine's.")
  @Nullable String resolver;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "With --live, the TCP port to connect to. Default: 443.")
  @Nullable Integer port;

  CheckDnsCommand(Host host) {
    super(host);
  }

  @Override
  public Integer call() {
    if (!live && (resolver != null || port != null)) {
      throw new BadInput((resolver != null ? "--resolver" : "--port") + " needs --live");
    }
    if (port != null && (port < 1 || port > MAX_PORT)) {
      throw new BadInput("--port must be between 1 and " + MAX_PORT);
    }
    return super.call();
  }

  @Override
  Diagnosis check(Cloud opened, Evidence known) {
    if (live) {
      return checkLive(known);
    }
    Evidence evidence = withNetwork(opened, known);
    // A subnet that is not there explains why nothing could be resolved; otherwise it is off topic.
    boolean unresolved = requireNonNull(evidence.network()).lookups().isEmpty();
    return Doctor.check(
        "DNS",
        evidence,
        unresolved
            ? Set.of(NetworkCauses.DNS_UNRESOLVABLE, VmCauses.SUBNET_INVALID)
            : Set.of(NetworkCauses.DNS_UNRESOLVABLE),
        List.of());
  }

  private Diagnosis checkLive(Evidence known) {
    LiveProber prober = new LiveProber(resolver, cloud.timeout());
    List<CompletableFuture<Probe>> probes =
        RequiredHost.of(known.launch()).stream()
            .map(
                required ->
                    prober.probe(required.name(), requireNonNullElse(port, required.port())))
            .toList();
    return Doctor.check(
        "DNS from this machine",
        known,
        Set.of(
            NetworkCauses.DNS_UNRESOLVABLE,
            NetworkCauses.EGRESS_BLOCKED,
            NetworkCauses.GOOGLE_APIS_ROUTE_MISSING),
        LiveFaults.of(probes.stream().map(CompletableFuture::join).toList(), known.launch()));
  }
}
