package io.podmuster.why;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.kube.Resources;
import io.podmuster.text.Printable;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Locale;

/**
 * A gang that is not running whole.
 *
 * @param name that of its PodGroup; empty while it has no pods
 * @param placed its active pods that have a node
 * @param idle the accelerators of placed pods that can do no work without the others
 * @param reserved those that a queue or a quota keeps for pods without a node
 */
public record StuckGang(
    String name,
    State state,
    long minimum,
    long members,
    long placed,
    Instant since,
    Resources idle,
    Resources reserved) {
  /** The worst comes first. */
  public enum State {
    /** Some members have nodes, and others that they need have none or cannot start. */
    BROKEN,
    WAITING;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("name", Printable.flattened(name))
            .put("state", state.toString())
            .put("minimum", minimum)
            .put("members", members)
            .put("placed", placed)
            .put("since", since.toString());
    json.set("idle", asNumbers(idle));
    json.set("reserved", asNumbers(reserved));
    return json;
  }

  public static ObjectNode asNumbers(Resources accelerators) {
    ObjectNode json = Json.object();
    accelerators
        .amounts()
        .forEach(
            (name, amount) ->
                json.put(name, amount.setScale(0, RoundingMode.CEILING).toBigInteger()));
    return json;
  }
}
