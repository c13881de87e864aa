package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class RuntimeClassConflict extends NamespaceRule {
  RuntimeClassConflict() {
    super(
        "namespace.runtime-class-conflict",
        Kinds.RUNTIME_CLASS,
        "The pod's nodeSelector and that of its RuntimeClass give one label different values. Kubernetes cannot merge them, and refuses the pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (FuturePod pod : FuturePod.toBeCreated(subject)) {
      Field own = pod.spec().get("nodeSelector");
      Field runtime = own.isPresent() ? pod.runtimeClass() : Field.ABSENT;
      runtime
          .get("scheduling", "nodeSelector")
          .entries()
          .forEach(
              (key, value) -> {
                Field stated = own.key(key);
                if (stated.node().isTextual() && !stated.is(value.text()) && pod.staysHere()) {
                  pod.qualify(report)
                      .add(
                          stated,
                          "The pod selects nodes with %s=%s, and RuntimeClass %s those with %1$s=%s%s"
                              .formatted(
                                  key, stated.text(), Meta.name(runtime), value.text(), REFUSED),
                          "Remove this entry, or name another RuntimeClass.");
                }
              });
    }
  }
}
