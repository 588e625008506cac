package dev.flexdoctor.rules.network;

import dev.flexdoctor.catalogue.Stage;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.network.NetworkEvidence;
import dev.flexdoctor.model.network.Outbound;
import dev.flexdoctor.rules.Rule;
import java.util.List;

/** A rule about the launcher's VPC. */
interface NetworkRule extends Rule {
  List<Outcome> check(NetworkEvidence vpc, Launch launch);

  @Override
  default List<Outcome> check(Evidence evidence) {
    NetworkEvidence vpc = evidence.network();
    return vpc == null
        ? List.of()
        : check(vpc, vpc.complete(evidence.launch())).stream()
            .map(outcome -> allowingForIpv6(outcome, vpc))
            .toList();
  }

  private static Outcome allowingForIpv6(Outcome outcome, NetworkEvidence vpc) {
    return outcome instanceof Outcome.Found fault && fault.cause().stage() == Stage.NETWORK
        ? Outbound.ipv6(vpc)
            .map(
                gap ->
                    fault
                        .atMost(Outcome.Certainty.PRESUMED)
                        .quoting(new Quote("not known", gap.reason())))
            .orElse(fault)
        : outcome;
  }
}
