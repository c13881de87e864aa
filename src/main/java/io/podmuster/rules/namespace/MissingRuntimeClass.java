package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Subject;

final class MissingRuntimeClass extends MissingObjectRule {
  MissingRuntimeClass() {
    super(
        "namespace.missing-runtime-class",
        Kinds.RUNTIME_CLASS,
        "The pods name a RuntimeClass that the cluster lacks, so their controller cannot create them.");
  }

  @Override
  Field nameIn(Field podSpec, Subject subject) {
    return podSpec.get("runtimeClassName");
  }
}
