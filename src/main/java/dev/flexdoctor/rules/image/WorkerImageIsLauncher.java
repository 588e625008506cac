package dev.flexdoctor.rules.image;

import static dev.flexdoctor.catalogue.ImageCauses.WORKER_IMAGE_IS_LAUNCHER;
import static dev.flexdoctor.evidence.image.ImageEvidence.IMAGE;
import static dev.flexdoctor.evidence.plan.Plan.PLAN;
import static dev.flexdoctor.rules.image.ImageChecks.ifRead;
import static dev.flexdoctor.rules.image.ImageChecks.quote;

import dev.flexdoctor.catalogue.Certainty;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Outcome.RuledOut;
import dev.flexdoctor.engine.Rule;
import dev.flexdoctor.engine.RuleInput;
import dev.flexdoctor.evidence.ImageName;
import dev.flexdoctor.evidence.image.Image;
import java.util.List;
import java.util.Optional;

/** Workers run their image's own entrypoint, so one image in both roles must start Beam's boot. */
public final class WorkerImageIsLauncher {
  public static final Rule RULE =
      Rule.deciding(WORKER_IMAGE_IS_LAUNCHER).needing(IMAGE, PLAN).by(WorkerImageIsLauncher::check);

  private WorkerImageIsLauncher() {}

  private static List<Outcome> check(RuleInput input) {
    boolean shared =
        Optional.ofNullable(input.get(PLAN).sdkContainerImage())
            .flatMap(ImageName::parse)
            .filter(workers -> input.launch().imageName().equals(Optional.of(workers)))
            .isPresent();
    return shared
        ? List.of(
            ifRead(WORKER_IMAGE_IS_LAUNCHER, input.get(IMAGE).image(), it -> outcome(input, it)))
        : List.of();
  }

  private static Outcome outcome(RuleInput input, Image image) {
    return image.startsLauncher().isEmpty()
        ? new RuledOut(WORKER_IMAGE_IS_LAUNCHER, "The entrypoint is not a launcher")
        : input.found(
            WORKER_IMAGE_IS_LAUNCHER,
            Certainty.SUSPECTED,
            "sdk_container_image is the template's image, whose entrypoint is the launcher",
            quote(input, "Entrypoint: " + image.entrypoint()));
  }
}
