package dev.flexdoctor.rules.plan;

import static dev.flexdoctor.catalogue.RequestCauses.TEMPLATE_SPEC_UNREADABLE;
import static dev.flexdoctor.evidence.plan.Pending.Subject.SPEC;
import static dev.flexdoctor.evidence.plan.Plan.PLAN;

import dev.flexdoctor.catalogue.Certainty;
import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.catalogue.Placeholder;
import dev.flexdoctor.diagnosis.Outcome;
import dev.flexdoctor.diagnosis.Quote;
import dev.flexdoctor.engine.Rule;
import dev.flexdoctor.engine.RuleInput;
import dev.flexdoctor.evidence.SourceLocation;
import dev.flexdoctor.evidence.plan.TemplateSpec;
import java.util.ArrayList;
import java.util.List;

/** The spec is absent, or it or the metadata is malformed. */
public final class TemplateSpecUnreadable {
  public static final Rule RULE =
      Rule.deciding(TEMPLATE_SPEC_UNREADABLE)
          .needing(PLAN)
          .dependingOn(SPEC)
          .by(TemplateSpecUnreadable::check);
  private static final Fix MEND =
      Fix.advice(
          "Mend the file, then build the template again with gcloud dataflow flex-template build.");

  private TemplateSpecUnreadable() {}

  private static List<Outcome> check(RuleInput input) {
    TemplateSpec template = input.get(PLAN).template();
    String location = template.location();
    List<Outcome> outcomes = new ArrayList<>();
    template
        .spec()
        .gap()
        .ifPresent(gap -> outcomes.add(new Outcome.NotChecked(TEMPLATE_SPEC_UNREADABLE, gap)));
    if (template.spec().isAbsent()) {
      outcomes.add(
          input
              .found(
                  TEMPLATE_SPEC_UNREADABLE,
                  Certainty.PROVEN,
                  "The spec " + location + " does not exist",
                  new Quote("Cloud Storage", "No such object: " + location))
              .withFix(
                  input
                      .names()
                      .with(Placeholder.SPEC, location)
                      .fill(TEMPLATE_SPEC_UNREADABLE.fix())));
    }
    for (TemplateSpec.Flaw flaw : template.flaws()) {
      SourceLocation place = flaw.place();
      outcomes.add(
          input
              .found(
                  TEMPLATE_SPEC_UNREADABLE,
                  flaw.fatal() ? Certainty.PROVEN : Certainty.SUSPECTED,
                  (flaw.fatal()
                          ? "The template cannot be read from "
                          : "The template is incomplete in ")
                      + place,
                  new Quote(place.toString(), flaw.problem()))
              .withFix(MEND)
              .at(place));
    }
    outcomes.add(new Outcome.RuledOut(TEMPLATE_SPEC_UNREADABLE, location + " is well formed"));
    return outcomes;
  }
}
