package dev.flexdoctor.logs;

import dev.flexdoctor.text.PhraseIndex;

/** Words that tell where unlabelled text comes from. */
final class LogOriginHints {
  /** The output of a CI system, a scheduler, a shell or an image build. */
  static final PhraseIndex CLIENT =
      PhraseIndex.of(
          "(gcloud.",
          "$ gcloud ",
          "airflow",
          "{taskinstance.py",
          "google_dataflow_flex_template_job",
          "googleapiclient.errors",
          "##[group]",
          "Starting Step #",
          "Finished Step #",
          "flex-template run",
          "Running with gitlab-runner",
          "$ pip ",
          " : RUN ",
          "] RUN ",
          "[Pipeline] ");

  /** A pipeline's own output. */
  static final PhraseIndex BEAM =
      PhraseIndex.of(
          "apache_beam",
          "apache.beam",
          "apache-beam",
          "apache/beam",
          "\"/template/",
          "'/template/",
          " /template/",
          "\"/dataflow/",
          "/dataflow/template/",
          "dataflow-requirements-cache",
          "google.cloud.teleport");

  /** What only a worker prints. */
  static final PhraseIndex WORKER_CODE =
      PhraseIndex.of(
          "/sdk_worker.py",
          "/sdk_worker_main.py",
          "beam.fn.harness",
          "runners.dataflow.worker",
          "Error message from worker",
          "-logging_endpoint");

  /** Any talk of a launch. A host or a path that is merely called dataflow is none. */
  static final PhraseIndex LAUNCH =
      PhraseIndex.of(
          "dataflow ",
          "dataflow.",
          "dataflow_",
          "dataflow-staging",
          "dataflow-service",
          "dataflow-templates",
          "DataflowRunner",
          "DataflowJob",
          "DataflowStart",
          "google/dataflow",
          "com/dataflow",
          "log/dataflow",
          "flex-template",
          "flex template",
          "flex_template",
          "template file",
          "template parameters",
          "template_launcher",
          "template-launcher",
          "gcr-wait-online",
          "Default temp bucket",
          "active job named");

  private LogOriginHints() {}
}
