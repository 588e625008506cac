package dev.flexdoctor.rules.network;

import static java.util.Objects.requireNonNull;

import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.catalogue.NetworkCauses;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.network.Lookup;
import dev.flexdoctor.evidence.network.NetworkEvidence;
import dev.flexdoctor.evidence.network.NetworkName;
import dev.flexdoctor.evidence.network.Resolution;
import dev.flexdoctor.model.network.Destination;
import dev.flexdoctor.model.network.DnsData;
import dev.flexdoctor.model.network.GoogleAccess;
import dev.flexdoctor.model.network.Outbound;
import dev.flexdoctor.model.network.Passage;
import dev.flexdoctor.model.network.Ranges;
import dev.flexdoctor.model.network.RequiredHost;
import dev.flexdoctor.model.network.VirtualIp;
import dev.flexdoctor.rules.network.HostVerdicts.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** No route leads to the addresses of a host that the launcher needs, or a firewall denies them. */
final class GoogleApisUnreachable implements NetworkRule {
  @Override
  public List<Outcome> check(NetworkEvidence vpc, Launch launch) {
    GoogleAccess access = new GoogleAccess(vpc, launch);
    HostVerdicts routes = new HostVerdicts(NetworkCauses.GOOGLE_APIS_ROUTE_MISSING);
    HostVerdicts firewalls = new HostVerdicts(NetworkCauses.EGRESS_BLOCKED);
    for (RequiredHost host : RequiredHost.of(launch)) {
      Lookup lookup = vpc.lookup(host.name());
      if (!host.isGoogle()) {
        if (!access.name(host.name()).looksBlocked()) {
          checkForeignRegistry(host, vpc, launch, firewalls);
        }
        continue;
      }
      Passage route = access.route(host.name());
      Passage firewall = access.firewall(host.name());
      Passage worse = route.and(firewall);
      Optional<List<String>> instead =
          lookup.resolution() instanceof Resolution.PublicDns && worse.looksBlocked()
              ? access.workingAddresses()
              : Optional.empty();
      if (instead.isPresent()) {
        // One missing zone is one fault, though both the routes and the firewall stop the host.
        boolean byRoute = route.state() == worse.state();
        Passage unproven = worse.doubted(worse.unproven().state(), DnsData.UNLISTED_ZONES);
        (byRoute ? routes : firewalls)
            .add(host, unproven, () -> missingZone(lookup, unproven, vpc, instead.get()));
        (byRoute ? firewalls : routes)
            .leaveOpen(Gap.undecided(host.name() + " has no usable address", ""));
        continue;
      }
      List<String> ranges = rangesToOpen(lookup, access.name(host.name()), route);
      routes.add(
          host,
          route,
          () ->
              new Fault(
                  "routes", quotes("routes", route, lookup, vpc), routeFix(lookup, vpc, ranges)));
      firewalls.add(
          host,
          firewall,
          () ->
              new Fault(
                  firewall.because(),
                  quotes("firewall", firewall, lookup, vpc),
                  PathFixes.allow(
                      network(vpc), requireNonNull(firewall.denial()), ranges, launch)));
    }
    return Stream.of(
            routes.outcomes(
                hosts -> "Network " + network(vpc).name() + " has no route to " + hosts),
            firewalls.outcomes(
                hosts -> "Network " + network(vpc).name() + " blocks HTTPS to " + hosts))
        .flatMap(List::stream)
        .toList();
  }

  // Public DNS may give a registry a private address, so this is never proof.
  private static void checkForeignRegistry(
      RequiredHost host, NetworkEvidence vpc, Launch launch, HostVerdicts verdicts) {
    boolean isPublic = vpc.lookup(host.name()).resolution() instanceof Resolution.PublicDns;
    Passage way =
        new Outbound(vpc, launch)
            .toHost(
                host.name(),
                host.port(),
                isPublic ? Destination.INTERNET : Destination.anywhere(host.name()));
    verdicts.add(
        host,
        way.unproven(),
        () ->
            new Fault(
                way.because(),
                List.of(new Quote("network " + network(vpc).name(), way.because())),
                Fix.advice(
                    "Copy the image to Artifact Registry, or open the way to "
                        + host.name()
                        + " on TCP "
                        + host.port()
                        + ".")));
  }

  private static Fault missingZone(
      Lookup lookup, Passage passage, NetworkEvidence vpc, List<String> addresses) {
    String domain = RequiredHost.googleDomain(lookup.host()).orElseThrow();
    List<Quote> quotes = new ArrayList<>(quotes("egress", passage, lookup, vpc));
    if (lookup.resolution() instanceof Resolution.PublicDns open && open.unboundZone() != null) {
      quotes.add(
          new Quote("DNS zone " + open.unboundZone(), "The zone is bound only to other networks"));
    }
    return new Fault(domain, quotes, DnsFixes.zone(network(vpc), domain, addresses));
  }

  /**
   * Never the whole internet. Where the name has to be pointed somewhere anyway, or each range
   * would need a route, four fixed addresses do.
   */
  private static List<String> rangesToOpen(Lookup lookup, Passage name, Passage route) {
    if (!lookup.addresses().isEmpty() && !name.looksBlocked()) {
      return Ranges.covering(lookup.addresses());
    }
    List<String> fixed = Ranges.covering(VirtualIp.PRIVATE.addresses());
    if (name.looksBlocked() || route.looksBlocked()) {
      return fixed;
    }
    return lookup.resolution() instanceof Resolution.PublicDns
        ? Ranges.GOOGLE_BLOCKS
        : Stream.of(Ranges.GOOGLE_BLOCKS, fixed, Ranges.covering(VirtualIp.RESTRICTED.addresses()))
            .flatMap(List::stream)
            .toList();
  }

  private static Fix routeFix(Lookup lookup, NetworkEvidence vpc, List<String> ranges) {
    Fix route = PathFixes.route(network(vpc), ranges);
    if (!lookup.addresses().isEmpty()) {
      return route;
    }
    String text =
        route.text()
            + " Google's names must resolve there, for every VM in the network. A default route"
            + " would also do, and opens the way to the whole internet.";
    String domain = RequiredHost.googleDomain(lookup.host()).orElseThrow();
    return new Fix(
        text,
        lookup.resolution() instanceof Resolution.PublicDns
            ? route.command()
                + "\n"
                + DnsFixes.zone(network(vpc), domain, VirtualIp.PRIVATE.addresses()).command()
            : route.command());
  }

  private static List<Quote> quotes(
      String part, Passage passage, Lookup lookup, NetworkEvidence vpc) {
    List<Quote> quotes = new ArrayList<>();
    quotes.add(
        new Quote(
            part + " of " + network(vpc).name() + " in " + network(vpc).project(),
            passage.because()));
    if (lookup.resolution() instanceof Resolution.PublicDns) {
      quotes.add(
          new Quote("Cloud DNS", "No private zone applies, so Google's public addresses are used"));
    }
    lookup
        .origin()
        .filter(origin -> !lookup.addresses().isEmpty())
        .ifPresent(
            origin ->
                quotes.add(
                    new Quote(
                        "Cloud DNS", "The address is " + Ranges.describe(lookup.addresses()))));
    Optional.ofNullable(passage.doubt())
        .ifPresent(gap -> quotes.add(new Quote("not known", gap.reason())));
    return quotes;
  }

  // Nothing looks blocked unless a network was read.
  private static NetworkName network(NetworkEvidence vpc) {
    return requireNonNull(vpc.name());
  }
}
