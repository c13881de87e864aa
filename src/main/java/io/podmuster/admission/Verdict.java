package io.podmuster.admission;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.podmuster.json.Json;
import io.podmuster.rules.Judgement;

/**
 * The answer to a review. A request is denied if any finding denies it; a failure is an exception.
 */
public record Verdict(ArrayNode patch, Judgement judgement) {
  public static Verdict allow() {
    return of(Judgement.CLEAN);
  }

  public static Verdict of(Judgement judgement) {
    return new Verdict(Json.array(), judgement);
  }

  public boolean allowed() {
    return !judgement.denies();
  }
}
