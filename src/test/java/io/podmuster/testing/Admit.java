package io.podmuster.testing;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.zjsonpatch.JsonPatch;
import io.podmuster.admission.Mutating;
import io.podmuster.admission.Review;
import io.podmuster.admission.Verdict;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.model.Registry;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;

/**
 * Sends an object through mutation as the API server would, with a JSON Patch library that is not
 * Podmuster's.
 */
public final class Admit {
  private Admit() {}

  public static Verdict verdict(JsonNode object, String settings, String operation) {
    return verdict(object, REGISTRY, settings, operation);
  }

  private static Verdict verdict(
      JsonNode object, Registry registry, String settings, String operation) {
    Review review =
        new Review(
            "uid",
            object.path("apiVersion").asText(),
            object.path("kind").asText(),
            "",
            "",
            "",
            operation,
            object.at("/metadata/namespace").asText(Fixtures.NAMESPACE),
            "",
            "alice",
            false,
            object.deepCopy(),
            MissingNode.getInstance());
    Settings parsed = SettingsLoader.parse(settings);
    return new Mutating(registry, () -> parsed, ClusterView.BLIND).review(review);
  }

  /** The object as it would be stored. Also checks that a second pass yields no patch. */
  public static Field created(JsonNode object, String settings) {
    return created(object, REGISTRY, settings);
  }

  public static Field created(JsonNode object, Registry registry) {
    return created(object, registry, "");
  }

  private static Field created(JsonNode object, Registry registry, String settings) {
    Verdict first = verdict(object, registry, settings, "CREATE");
    assertThat(first.judgement().findings()).filteredOn(Finding::denies).isEmpty();
    JsonNode patched = JsonPatch.apply(first.patch(), object);
    assertThat(verdict(patched, registry, settings, "CREATE").patch()).as("second pass").isEmpty();
    return Field.of(patched);
  }

  public static Field created(JsonNode object) {
    return created(object, "");
  }

  /** The one finding that refuses the object. */
  public static Finding refusal(JsonNode object, String settings) {
    Verdict verdict = verdict(object, settings, "CREATE");
    assertThat(verdict.allowed()).isFalse();
    assertThat(verdict.patch()).isEmpty();
    return verdict.judgement().findings().get(0);
  }
}
