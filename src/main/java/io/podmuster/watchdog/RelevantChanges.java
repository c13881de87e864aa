package io.podmuster.watchdog;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tells the changes that can alter a verdict from the steady churn of counters in a status. */
final class RelevantChanges {
  private static final List<String> POINTERS =
      List.of(
          "/metadata/labels",
          "/metadata/annotations",
          "/metadata/deletionTimestamp",
          "/metadata/ownerReferences",
          "/status/state",
          "/status/phase");

  private RelevantChanges() {}

  static boolean matterToRules(Field before, Field after) {
    return before.isAbsent() || after.isAbsent() || !essence(before).equals(essence(after));
  }

  private static List<Object> essence(Field object) {
    List<Object> essence = new ArrayList<>();
    // Some kinds, such as PriorityClass, have no spec and keep their fields at the top.
    for (Map.Entry<String, JsonNode> member : object.node().properties()) {
      if (!member.getKey().equals("metadata") && !member.getKey().equals("status")) {
        essence.add(member.getValue());
      }
    }
    POINTERS.forEach(pointer -> essence.add(object.node().at(pointer)));
    for (Field condition : object.get("status", "conditions").items()) {
      Stream.of("type", "status", "reason")
          .forEach(name -> essence.add(condition.get(name).node()));
    }
    return essence;
  }
}
