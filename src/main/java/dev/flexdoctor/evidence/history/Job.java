package dev.flexdoctor.evidence.history;

import dev.flexdoctor.evidence.JobId;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Dataflow job as the API describes it.
 *
 * @param state as the API writes it, such as {@code JOB_STATE_FAILED}
 * @param hasGraph whether it has a type, which a Flex job gets only when its launch succeeds
 */
public record Job(
    JobId id,
    String name,
    String project,
    String region,
    String state,
    boolean hasGraph,
    Instant created,
    @Nullable Instant stateChanged) {
  private static final Set<String> RAN =
      Set.of(
          "JOB_STATE_RUNNING",
          "JOB_STATE_DONE",
          "JOB_STATE_UPDATED",
          "JOB_STATE_DRAINING",
          "JOB_STATE_DRAINED");
  private static final Set<String> ENDED =
      Set.of(
          "JOB_STATE_DONE",
          "JOB_STATE_FAILED",
          "JOB_STATE_CANCELLED",
          "JOB_STATE_UPDATED",
          "JOB_STATE_DRAINED");
  private static final Pattern RUN_SUFFIX =
      Pattern.compile(
          "(?:[-_](?:\\d{8}t?\\d{0,9}z?|\\d{10,17}|\\d{4}-\\d\\d-\\d\\d(?:[-_t]\\d\\d(?:[-_]?\\d\\d){0,2}z?)?|\\d{8}[-_]\\d{4,6}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8}|(?=[a-f]*\\d)[0-9a-f]{7,40})){1,3}$");

  /** A FlexRS job stays queued for hours after its launch. */
  public boolean launched() {
    return hasGraph || RAN.contains(state) || state.equals("JOB_STATE_PENDING");
  }

  public boolean launching() {
    return state.equals("JOB_STATE_QUEUED") && !hasGraph;
  }

  public boolean failed() {
    return state.equals("JOB_STATE_FAILED");
  }

  public boolean cancelled() {
    return state.startsWith("JOB_STATE_CANCELL");
  }

  public boolean ended() {
    return ENDED.contains(state);
  }

  /** The name without the timestamp or hex suffix that Airflow and scripts add to each run. */
  public String baseName() {
    return RUN_SUFFIX.matcher(name).replaceFirst("");
  }
}
