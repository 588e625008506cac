package dev.flexdoctor.collect.access;

import com.google.gson.Gson;
import dev.flexdoctor.collect.cloud.Api;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.cloud.Source;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.access.AccessEvidence;
import dev.flexdoctor.evidence.access.Question;
import dev.flexdoctor.evidence.access.Resource;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Asks Policy Troubleshooter, which can see into groups and tags. */
final class Troubleshooter {
  private static final Source SOURCE =
      new Source(
          Api.POLICYTROUBLESHOOTER, "Policy Troubleshooter's answer", "roles/iam.securityReviewer");

  private Troubleshooter() {}

  /** Blocks. It is often switched off or unsure, and then has no opinion. */
  static List<AccessEvidence.Opinion> ask(Cloud cloud, List<Question> questions, Instant time) {
    Stream<CompletableFuture<Fact<Optional<AccessEvidence.Opinion>>>> answers =
        questions.stream()
            .map(question -> cloud.reads().query(SOURCE, () -> opinion(cloud, question, time)));
    return Reads.joinAll(answers).stream()
        .flatMap(answer -> answer.orElse(Optional.empty()).stream())
        .toList();
  }

  private static Optional<AccessEvidence.Opinion> opinion(
      Cloud cloud, Question question, Instant time) throws IOException {
    Resource.Kind kind = question.resource().kind();
    Map<String, Object> tuple =
        Map.of(
            "principal", question.principal(),
            "permission", question.permission().id(),
            "fullResourceName", "//" + kind.service() + "/" + question.resource().path(),
            "conditionContext",
                Map.of(
                    "resource", question.attributes(),
                    "request", Map.of("receiveTime", time.toString())));
    String state =
        cloud
            .rest()
            .post(
                Api.POLICYTROUBLESHOOTER,
                "v3/iam:troubleshoot",
                new Gson().toJsonTree(Map.of("accessTuple", tuple)).getAsJsonObject())
            .text("overallAccessState");
    return state.endsWith("_ACCESS")
        ? Optional.of(new AccessEvidence.Opinion(question, state.equals("CAN_ACCESS")))
        : Optional.empty();
  }
}
