package io.podmuster.model.claims;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;

/** Counts the GPUs of a container. */
public final class Gpus {
  private Gpus() {}

  public static boolean isNamedIn(String name) {
    return name.toLowerCase(Locale.ROOT).contains("gpu");
  }

  /** The request or limit of an extended GPU resource above 0; absent if there is none. */
  public static Field extended(Field container) {
    for (String list : List.of("limits", "requests")) {
      for (Map.Entry<String, Field> entry : container.get("resources", list).entries().entrySet()) {
        if (isNamedIn(entry.getKey())
            && Quantity.of(entry.getValue()).filter(amount -> amount.signum() > 0).isPresent()) {
          return entry.getValue();
        }
      }
    }
    return Field.ABSENT;
  }

  /** The GPU requests that one entry of a container's {@code resources.claims} gives it. */
  public static List<DeviceRequest> through(Field use, PodClaim claim) {
    String only = use.get("request").text();
    return Lists.filter(
        claim.requests(),
        request -> (only.isEmpty() || only.equals(request.name())) && request.isForGpus());
  }

  /** The sum of the requests; empty if only the allocation will tell. */
  public static OptionalLong count(List<DeviceRequest> requests) {
    return requests.stream().allMatch(request -> request.count().isPresent())
        ? OptionalLong.of(requests.stream().mapToLong(DeviceRequest::least).sum())
        : OptionalLong.empty();
  }
}
