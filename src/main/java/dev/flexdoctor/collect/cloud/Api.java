package dev.flexdoctor.collect.cloud;

import java.util.Locale;

/**
 * The Google APIs that are read, each with its endpoint in the form that gcloud's overrides take.
 */
public enum Api {
  ARTIFACTREGISTRY(""),
  BIGQUERY("bigquery/v2/"),
  CLOUDRESOURCEMANAGER(""),
  COMPUTE("compute/v1/"),
  DATAFLOW(""),
  DNS("dns/v1/"),
  IAM(""),
  IAMCREDENTIALS(""),
  LOGGING(""),
  MONITORING(""),
  NETWORKCONNECTIVITY(""),
  ORGPOLICY(""),
  POLICYTROUBLESHOOTER(""),
  STORAGE("storage/v1/");

  private final String basePath;

  Api(String basePath) {
    this.basePath = basePath;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String service() {
    return id() + ".googleapis.com";
  }

  public String basePath() {
    return basePath;
  }
}
