package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import java.util.ArrayList;
import java.util.List;

/**
 * One request of a claim template that a pod uses.
 *
 * @param at the pod's field that names the template
 * @param request the entry of the template's {@code devices.requests}
 */
public record TemplateRequest(Field at, Field request) {
  /** The requests of the templates that the view shows. */
  public static List<TemplateRequest> ofPod(Field pod, ClusterView cluster, String namespace) {
    List<TemplateRequest> requests = new ArrayList<>();
    for (Field claim : pod.get("spec", "resourceClaims").items()) {
      Field name = claim.get("resourceClaimTemplateName");
      if (!name.text().isEmpty()) {
        cluster
            .get(Kinds.RESOURCE_CLAIM_TEMPLATE, namespace, name.text())
            .found()
            .orElse(Field.ABSENT)
            .get("spec", "spec", "devices", "requests")
            .items()
            .forEach(request -> requests.add(new TemplateRequest(name, request)));
      }
    }
    return requests;
  }

  /** In {@code v1beta1} these fields stand in the request itself. */
  private Field exactly() {
    return request.get("exactly").or(request);
  }

  public boolean hasAlternatives() {
    return !request.get("firstAvailable").items().isEmpty();
  }

  public boolean takesAll() {
    return exactly().get("allocationMode").is("All");
  }

  public boolean isAdminAccess() {
    return exactly().get("adminAccess").isTrue();
  }

  /** Empty for a request with alternatives. */
  public String deviceClass() {
    return exactly().get("deviceClassName").text();
  }

  long count() {
    return isAdminAccess() || takesAll() ? 0 : Math.max(0, exactly().get("count").numberOr(1));
  }
}
