package dev.flexdoctor.rules.plan;

import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.catalogue.Names;
import dev.flexdoctor.catalogue.RequestCauses;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Outcome.Certainty;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.evidence.Evidence;
import dev.flexdoctor.evidence.Gap;
import dev.flexdoctor.evidence.plan.Request;
import dev.flexdoctor.evidence.plan.Target;
import java.util.List;
import java.util.Optional;

/** An active job has the launch's name, or an update has no job to replace. */
final class JobNameConflict implements TargetRule {
  @Override
  public List<Outcome> check(Target target, Request request, Evidence evidence) {
    Objections objections = new Objections(RequestCauses.JOB_NAME_CONFLICT);
    String name = evidence.launch().jobName();
    boolean update = request.update();
    Optional<List<Target.ActiveJob>> active = objections.read(target.namesakes());
    if (update && active.filter(List::isEmpty).isPresent()) {
      objections.add(
          Certainty.PROVEN,
          "There is no active job named " + name + " to update",
          new Quote("the region's active jobs", "none is named " + name),
          new Fix(
              "Launch without --update, or give the name and region of the running job.",
              Names.of(evidence.launch()).fill(RequestCauses.JOB_NAME_CONFLICT.fix()).command()));
    }
    // A deployment may drain the old job first, and a batch job ends by itself: neither blocks.
    for (Target.ActiveJob job : update ? List.<Target.ActiveJob>of() : active.orElse(List.of())) {
      if (job.streaming()) {
        objections.add(
            Certainty.PRESUMED,
            "A streaming job is already named " + name,
            new Quote("the active jobs of " + job.region(), job.id() + " is named " + name),
            null);
      } else {
        objections.open(
            Gap.undecided(
                "Job "
                    + job.id()
                    + " is also named "
                    + name
                    + ", and may or may not end before the launch",
                ""));
      }
    }
    return objections.outcomes(
        Names.of(evidence.launch()), (update ? "An" : "No") + " active job is named " + name);
  }
}
