package dev.flexdoctor.evidence.log;

import dev.flexdoctor.text.PhraseIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The lines that tell how far a launch got and how it ended, in their usual order. None is a cause.
 */
public enum Marker {
  LAUNCH_ACCEPTED("Console log from launcher will be available"),
  PULL_STARTED("Unable to find image", ": Pulling from "),
  PULL_PROGRESS(
      ": Pull complete", ": Download complete", ": Pulling fs layer", ": Verifying Checksum"),
  PULL_FINISHED("Status: Downloaded newer image", "Status: Image is up to date"),
  LAUNCHER_STARTED(
      "Started template launcher",
      "Initialize Python template",
      "Using launch args:",
      "Operation result location:"),
  /** The launcher starts pip or the user's program. */
  EXECUTING("Executing: "),
  /** Beam starts pip or setup.py. */
  STAGING_COMMAND("Executing command: "),
  JAR_DOWNLOAD("Downloading job server jar"),
  UPLOAD_FINISHED("Completed GCS upload", "Staging files complete"),
  JOB_FILE_WRITTEN("Template successfully created", "A template was just created at location"),
  PROGRAM_FAILED("failed with exit status", "Template launch failed: ", "failed with signal"),
  CONTAINER_EXITED(
      "cloudservice.service: Main process exited", "cloudservice.service: Failed with result"),
  VM_FAILED("Failed to start the launcher VM", "Failed to start the VM"),
  LAUNCHER_ERROR("Error occurred in the launcher container"),
  TIMED_OUT("Timeout in polling result file"),
  JOB_FILE_UNREADABLE("Failed to read the job file"),
  RESULT_UNREADABLE("Failed to read the result file"),
  /** Also printed when a job fails long after a good launch. */
  JOB_FAILED("Workflow failed", "JOB_STATE_FAILED"),
  WORKERS_STARTING(
      "Worker configuration:",
      " workers in ",
      "Workers have started successfully",
      "All workers have finished the startup",
      "Startup of the worker pool",
      "is state: JOB_STATE_RUNNING",
      "is state: JOB_STATE_DONE",
      "currentState: JOB_STATE_RUNNING",
      "currentState: JOB_STATE_DONE");

  /** From the widest report of a failure to the narrowest, which the wider ones may quote. */
  public static final List<Marker> FAILURES =
      List.of(
          JOB_FAILED,
          RESULT_UNREADABLE,
          JOB_FILE_UNREADABLE,
          TIMED_OUT,
          LAUNCHER_ERROR,
          VM_FAILED,
          CONTAINER_EXITED,
          PROGRAM_FAILED);

  private static final Pattern WORKER_COUNT =
      Pattern.compile("Starting \\d+ workers in [a-z]+-[a-z]+\\d");

  private static final PhraseIndex ANY = new PhraseIndex(allPhrases());

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<String> phrases;

  Marker(String... phrases) {
    this.phrases = List.of(phrases);
  }

  public static List<String> allPhrases() {
    return Arrays.stream(values()).flatMap(marker -> marker.phrases.stream()).toList();
  }

  public static Optional<Marker> of(LogLine line) {
    if (line.detail() == null) {
      return of(line.text());
    }
    return line.detail() instanceof LogDetail.VmCreation vm && vm.failed()
        ? Optional.of(VM_FAILED)
        : Optional.empty();
  }

  public static Optional<Marker> of(String text) {
    if (!ANY.foundIn(text)) {
      return Optional.empty();
    }
    for (Marker marker : values()) {
      if (marker.marks(text)) {
        return Optional.of(marker);
      }
    }
    return Optional.empty();
  }

  public boolean marks(String text) {
    for (String phrase : phrases) {
      if (text.contains(phrase)
          && (!phrase.equals(" workers in ") || WORKER_COUNT.matcher(text).find())) {
        return true;
      }
    }
    return false;
  }

  /** Whether a job message with this marker reports the end of the launch, good or bad. */
  public boolean endsLaunch() {
    return showsFailure() || this == WORKERS_STARTING;
  }

  public boolean showsFailure() {
    return FAILURES.contains(this);
  }

  public boolean usuallyPrecedes(Marker other) {
    return compareTo(other) < 0;
  }

  /** Whether it comes before the launcher runs anything. */
  public boolean opensLaunch() {
    return Set.of(LAUNCH_ACCEPTED, PULL_STARTED, PULL_PROGRESS, PULL_FINISHED, LAUNCHER_STARTED)
        .contains(this);
  }

  /** Whether the program's own output may follow. */
  public boolean precedesProgramOutput() {
    return Set.of(LAUNCHER_STARTED, EXECUTING, STAGING_COMMAND, JAR_DOWNLOAD, UPLOAD_FINISHED)
        .contains(this);
  }
}
