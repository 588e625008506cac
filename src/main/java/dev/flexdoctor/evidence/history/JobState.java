package dev.flexdoctor.evidence.history;

import java.util.stream.Stream;

/** A job's state, named as in the Dataflow API without the prefix. */
public enum JobState {
  UNKNOWN,
  QUEUED,
  PENDING,
  RUNNING,
  STOPPED,
  PAUSING,
  PAUSED,
  DRAINING,
  CANCELLING,
  RESOURCE_CLEANING_UP,
  DONE,
  FAILED,
  CANCELLED,
  UPDATED,
  DRAINED;

  private static final String PREFIX = "JOB_STATE_";

  public static JobState ofApiName(String name) {
    return Stream.of(values())
        .filter(state -> state.apiName().equals(name))
        .findFirst()
        .orElse(UNKNOWN);
  }

  public String apiName() {
    return PREFIX + name();
  }
}
