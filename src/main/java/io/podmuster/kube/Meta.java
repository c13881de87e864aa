package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the metadata that every object has. */
public final class Meta {
  private Meta() {}

  public static String name(Field object) {
    return object.get("metadata").get("name").text();
  }

  public static String nameOrPrefix(Field object) {
    return object.get("metadata", "name").textOr(object.get("metadata", "generateName").text());
  }

  public static String namespace(Field object) {
    return object.get("metadata").get("namespace").text();
  }

  public static String uid(Field object) {
    return object.get("metadata").get("uid").text();
  }

  public static String resourceVersion(Field object) {
    return object.get("metadata").get("resourceVersion").text();
  }

  /** False for an object in a file, and for one that is only now being created. */
  public static boolean isStored(Field object) {
    return !resourceVersion(object).isEmpty();
  }

  public static boolean isTerminating(Field object) {
    return object.get("metadata").get("deletionTimestamp").isPresent();
  }

  /** The owner reference that is marked as controller; absent if there is none. */
  public static Field controller(Field object) {
    for (Field owner : object.get("metadata").get("ownerReferences").items()) {
      if (owner.get("controller").isTrue()) {
        return owner;
      }
    }
    return Field.ABSENT;
  }

  public static Map<String, String> labels(Field object) {
    Map<String, String> labels = new LinkedHashMap<>();
    object
        .get("metadata")
        .get("labels")
        .entries()
        .forEach((key, value) -> labels.put(key, value.text()));
    return labels;
  }
}
