package dev.flexdoctor.evidence;

import org.jspecify.annotations.Nullable;

/**
 * A Google Cloud project.
 *
 * @param parent {@code folders/N} or {@code organizations/N}; null outside an organization
 */
public record Project(String id, String number, @Nullable String parent) {
  /** An id begins with a letter. */
  public static boolean isNumber(String idOrNumber) {
    return idOrNumber.matches("\\d+");
  }

  public String dataflowAgent() {
    return "service-" + number + "@dataflow-service-producer-prod.iam.gserviceaccount.com";
  }

  public String defaultServiceAccount() {
    return number + "-compute@developer.gserviceaccount.com";
  }
}
