package io.podmuster.model.claims;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import java.util.List;
import java.util.Optional;

/**
 * NVIDIA's ComputeDomain, which joins nodes over NVLink. Its controller makes the claim template
 * that it names.
 */
public final class ComputeDomains {
  public static final Kind KIND =
      Kind.namespaced("resource.nvidia.com", "ComputeDomain", "computedomains", "v1beta1");

  /** Each node publishes one such device. */
  private static final String CHANNEL_CLASS = "compute-domain-default-channel.nvidia.com";

  private ComputeDomains() {}

  /** The ComputeDomain that supplies the claim template of this name. */
  public static Optional<Field> supplying(String template, String namespace, ClusterView cluster) {
    return Lists.first(
        cluster.list(KIND, namespace).orElse(List.of()),
        domain -> domain.get("spec", "channel", "resourceClaimTemplate", "name").is(template));
  }

  /** The template as the controller will make it, as far as its requests go. */
  static Field template() {
    ObjectNode template = Json.object();
    template
        .putObject("spec")
        .putObject("spec")
        .putObject("devices")
        .putArray("requests")
        .addObject()
        .put("name", "channel")
        .putObject("exactly")
        .put("deviceClassName", CHANNEL_CLASS);
    return Field.of(template);
  }

  public static boolean isChannel(DeviceRequest request) {
    return request.deviceClasses().equals(List.of(CHANNEL_CLASS));
  }
}
