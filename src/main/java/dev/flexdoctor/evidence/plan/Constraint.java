package dev.flexdoctor.evidence.plan;

/** The organization policy constraints that can stop a launcher VM. */
public enum Constraint {
  EXTERNAL_IP("compute.vmExternalIpAccess"),
  MANAGED_EXTERNAL_IP("compute.managed.vmExternalIpAccess"),
  TRUSTED_IMAGES("compute.trustedImageProjects"),
  SHIELDED_VM("compute.requireShieldedVm"),
  SHARED_SUBNETS("compute.restrictSharedVpcSubnetworks"),
  LOCATIONS("gcp.resourceLocations"),
  CUSTOMER_KEYS("gcp.restrictNonCmekServices");

  private final String id;

  Constraint(String id) {
    this.id = id;
  }

  public String id() {
    return id;
  }
}
