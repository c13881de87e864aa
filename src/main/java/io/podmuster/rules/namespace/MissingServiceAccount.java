package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Subject;

final class MissingServiceAccount extends MissingObjectRule {
  MissingServiceAccount() {
    super(
        "namespace.missing-service-account",
        Kinds.SERVICE_ACCOUNT,
        "The pods name a ServiceAccount that the namespace lacks, so their controller cannot create them.");
  }

  @Override
  Field nameIn(Field podSpec, Subject subject) {
    Field current = podSpec.get("serviceAccountName");
    Field name = current.text().isEmpty() ? podSpec.get("serviceAccount") : current;
    // Kubernetes gives every namespace this one.
    return name.is("default") ? Field.ABSENT : name;
  }
}
