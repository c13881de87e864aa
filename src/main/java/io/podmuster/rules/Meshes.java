package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Supplies;

/** Tells which pods get the proxy of a service mesh. */
public final class Meshes {
  public static final String ISTIO_INJECT = "sidecar.istio.io/inject";

  private static final String ISTIO_INJECTION = "istio-injection";
  private static final String ISTIO_REVISION = "istio.io/rev";

  private Meshes() {}

  /** Whether the namespace asks any mesh to add a container to its pods. */
  public static boolean mayInject(Subject subject) {
    Field namespace = namespaceOf(subject);
    return Supplies.asksForInjection(namespace) || namespace.label(ISTIO_REVISION).isPresent();
  }

  /** Whether Istio's injector, as it is installed by default, takes the template's pods. */
  public static boolean getsIstioProxy(Field template, Subject subject) {
    Field wish = template.label(ISTIO_INJECT).or(template.annotation(ISTIO_INJECT));
    if (template.get("spec", "hostNetwork").isTrue() || (wish.isPresent() && !wish.is("true"))) {
      return false;
    }
    Field namespace = namespaceOf(subject);
    if (namespace.label(ISTIO_INJECTION).isPresent()) {
      return namespace.label(ISTIO_INJECTION).is("enabled");
    }
    return namespace.label(ISTIO_REVISION).isPresent()
        || template.label(ISTIO_REVISION).isPresent()
        || template.label(ISTIO_INJECT).is("true");
  }

  private static Field namespaceOf(Subject subject) {
    return subject
        .lookup(Kinds.NAMESPACE, subject.workload().namespace())
        .found()
        .orElse(Field.ABSENT);
  }
}
