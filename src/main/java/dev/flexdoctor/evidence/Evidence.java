package dev.flexdoctor.evidence;

import com.google.auto.value.AutoBuilder;
import dev.flexdoctor.evidence.access.AccessEvidence;
import dev.flexdoctor.evidence.history.ConfigChange;
import dev.flexdoctor.evidence.history.History;
import dev.flexdoctor.evidence.history.LogSettings;
import dev.flexdoctor.evidence.image.ImageEvidence;
import dev.flexdoctor.evidence.network.NetworkEvidence;
import dev.flexdoctor.evidence.plan.Plan;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules may see: immutable, redacted and saveable. A part is null when the command did
 * not set out to read it; inside a part, each read is a {@link Fact}.
 *
 * @param identity whose credentials were used, if any were
 * @param history set for a launch that happened; a planned one has {@code plan}, and a check by
 *     flags has neither
 * @param changes since the launch, read only if today's configuration should have stopped it where
 *     it did not stop
 */
public record Evidence(
    Instant collectedAt,
    @Nullable String identity,
    Launch launch,
    @Nullable History history,
    @Nullable Plan plan,
    @Nullable AccessEvidence access,
    @Nullable NetworkEvidence network,
    @Nullable ImageEvidence image,
    @Nullable Fact<LogSettings> logSettings,
    @Nullable Fact<List<ConfigChange>> changes) {

  @AutoBuilder
  public interface Builder {
    Builder collectedAt(Instant value);

    Builder identity(@Nullable String value);

    Builder launch(Launch value);

    Builder history(@Nullable History value);

    Builder plan(@Nullable Plan value);

    Builder access(@Nullable AccessEvidence value);

    Builder network(@Nullable NetworkEvidence value);

    Builder image(@Nullable ImageEvidence value);

    Builder logSettings(@Nullable Fact<LogSettings> value);

    Builder changes(@Nullable Fact<List<ConfigChange>> value);

    Evidence build();
  }

  public static Builder of(Launch launch, Instant collectedAt) {
    return new AutoBuilder_Evidence_Builder().launch(launch).collectedAt(collectedAt);
  }

  public Builder toBuilder() {
    return new AutoBuilder_Evidence_Builder(this);
  }
}
