package dev.flexdoctor.rules.plan;

import static dev.flexdoctor.catalogue.VmCauses.QUOTA_EXCEEDED;
import static dev.flexdoctor.evidence.plan.Target.TARGET;

import dev.flexdoctor.catalogue.Certainty;
import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.engine.Rule;
import dev.flexdoctor.engine.RuleInput;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.evidence.plan.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A quota has no room for the launcher. Usage can fall, so only a limit of zero blocks. */
public final class QuotaExceeded {
  public static final Rule RULE =
      Rule.deciding(QUOTA_EXCEEDED).needing(TARGET).by(QuotaExceeded::check);
  private static final String USUAL_MACHINE = "e2-standard-2";
  private static final Set<String> IN_GENERAL_POOL = Set.of("e2", "n1", "f1", "g1", "custom");
  private static final Pattern CPU_COUNT =
      Pattern.compile("(?:standard|highmem|highcpu|custom)-(\\d{1,3})\\b");

  private QuotaExceeded() {}

  private static List<Outcome> check(RuleInput input) {
    Launch launch = input.launch();
    List<Outcome> outcomes = new ArrayList<>();
    for (Fact<List<Target.Quota>> quotas : input.get(TARGET).quotas()) {
      quotas.gap().ifPresent(gap -> outcomes.add(new Outcome.NotChecked(QUOTA_EXCEEDED, gap)));
      for (Target.Quota quota : quotas.orElse(List.of())) {
        int needed = needed(quota.metric(), launch);
        if (needed == 0 || quota.limit() < 0 || quota.usage() + needed <= quota.limit()) {
          continue;
        }
        boolean address = quota.metric().equals("IN_USE_ADDRESSES");
        boolean guessed = quota.metric().equals("CPUS") && !launch.machineType().isKnown();
        outcomes.add(
            input
                .found(
                    QUOTA_EXCEEDED,
                    quota.limit() == 0 && !guessed ? Certainty.PROVEN : Certainty.PRESUMED,
                    "Quota " + quota.metric() + " has no room for the launcher in " + quota.scope(),
                    new Quote(
                        "the quotas of " + quota.scope(),
                        "%s: %s of %s in use, and the launcher needs %s"
                            .formatted(quota.metric(), quota.usage(), quota.limit(), needed)))
                .withFix(
                    address
                        ? Fix.advice(
                            "Launch with --disable-public-ips on a subnet that has Private Google"
                                + " Access, or ask for more IN_USE_ADDRESSES in "
                                + quota.scope()
                                + ".")
                        : input.names().fill(QUOTA_EXCEEDED.fix())));
      }
    }
    outcomes.add(
        new Outcome.RuledOut(
            QUOTA_EXCEEDED, "The CPU, instance and address quotas have room for the launcher"));
    return outcomes;
  }

  private static int needed(String metric, Launch launch) {
    String machine = launch.machineType().orElse(USUAL_MACHINE);
    String family = machine.replaceFirst("-.*", "");
    String pool =
        IN_GENERAL_POOL.contains(family) ? "CPUS" : family.toUpperCase(Locale.ROOT) + "_CPUS";
    if (metric.equals(pool) || metric.equals("CPUS_ALL_REGIONS")) {
      Matcher count = CPU_COUNT.matcher(machine);
      return count.find() ? Integer.parseInt(count.group(1)) : 1;
    }
    boolean address = metric.equals("IN_USE_ADDRESSES") && launch.externalIp().is(true);
    return address || metric.equals("INSTANCES") ? 1 : 0;
  }
}
