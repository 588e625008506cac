package dev.flexdoctor.model.network;

import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.network.NetworkEvidence;
import dev.flexdoctor.evidence.network.Router;
import dev.flexdoctor.evidence.network.Subnet;
import dev.flexdoctor.model.Answer;
import java.util.List;

/** Whether a public Cloud NAT gateway translates a subnet's primary range. */
public final class CloudNat {
  public static final Gap EXTERNAL_IP_UNKNOWN =
      Gap.notGiven(
          "It is not known whether the launcher has an external IP",
          "Pass --disable-public-ips if it has none");

  private CloudNat() {}

  public static Answer covers(NetworkEvidence vpc) {
    Subnet subnet = vpc.subnet().orNull();
    Fact<List<Router>> routers = vpc.routers();
    if (subnet == null) {
      return new Answer.Unknown(vpc.subnetGap());
    }
    if (routers instanceof Fact.Unavailable<List<Router>> unread) {
      return new Answer.Unknown(unread.reason());
    }
    String nearMiss = "";
    for (Router router : routers.orElse(List.of())) {
      for (Router.Nat nat : router.nats()) {
        String name = nat.name() + " on " + router.name();
        List<String> listed = nat.subnets();
        if (!router.region().equals(subnet.name().region())) {
          nearMiss = nearMiss.isEmpty() ? ": " + name + " is in " + router.region() : nearMiss;
        } else if (!nat.isPublic()) {
          nearMiss = ": " + name + " is a private NAT";
        } else if (listed != null && !listed.contains(subnet.name().name())) {
          nearMiss = ": " + name + " does not list its primary range";
        } else {
          return new Answer.Yes("Cloud NAT " + name + " covers subnet " + subnet.name().name());
        }
      }
    }
    return new Answer.No("No Cloud NAT covers the subnet" + nearMiss);
  }
}
