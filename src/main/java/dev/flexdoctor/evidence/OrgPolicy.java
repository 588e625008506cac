package dev.flexdoctor.evidence;

import java.util.List;

/** The rules of one organization policy constraint, as they apply to a project. */
public record OrgPolicy(String constraint, List<Clause> clauses) {
  public static final String NO_SERIAL_LOGGING = "compute.disableSerialPortLogging";

  public static final Part<OrgPolicy> SERIAL_LOGGING_BAN =
      Part.of("serialLoggingBan", OrgPolicy.class);

  /** One rule. A conditional one depends on tags that are not read. */
  public record Clause(
      boolean enforce,
      boolean allowAll,
      boolean denyAll,
      List<String> allowed,
      List<String> denied,
      boolean conditional) {}

  /** Whether a boolean constraint holds without exception. */
  public boolean enforced() {
    return !clauses.isEmpty() && clauses.stream().allMatch(Clause::enforce);
  }
}
