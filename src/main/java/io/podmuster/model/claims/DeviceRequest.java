package io.podmuster.model.claims;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Count;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * One request of a ResourceClaim, in any version of {@code resource.k8s.io}.
 *
 * @param alternatives the one exact request, or those of {@code firstAvailable}
 */
public record DeviceRequest(String name, List<Field> alternatives) {
  private static final Pattern NETWORK = Pattern.compile("net|\\bnics?\\b|rdma|sriov|\\befa\\b");

  static DeviceRequest of(Field request) {
    List<Field> alternatives = request.get("firstAvailable").items();
    // v1beta1 has no "exactly": its fields sit on the request itself.
    return new DeviceRequest(
        request.get("name").text(),
        alternatives.isEmpty() ? List.of(request.get("exactly").or(request)) : alternatives);
  }

  /** One for each alternative. */
  public List<String> deviceClasses() {
    return Lists.map(alternatives, each -> each.get("deviceClassName").text());
  }

  public boolean hasAdminAccess() {
    return alternatives.get(0).get("adminAccess").isTrue();
  }

  /** The number of devices; empty if only the allocation will tell. */
  public OptionalLong count() {
    OptionalLong first = count(alternatives.get(0));
    return alternatives.stream().allMatch(each -> count(each).equals(first))
        ? first
        : OptionalLong.empty();
  }

  /** The fewest devices that can satisfy the request. */
  public long least() {
    return Collections.min(Lists.map(alternatives, each -> count(each).orElse(1)));
  }

  /** The same for one alternative. */
  public static OptionalLong count(Field exact) {
    return exact.get("allocationMode").textOr("ExactCount").equals("ExactCount")
        ? OptionalLong.of(Math.max(1, Count.of(exact.get("count"), 1).value()))
        : OptionalLong.empty();
  }

  public boolean isForNetworking() {
    return deviceClasses().stream().allMatch(type -> !Gpus.isNamedIn(type) && isNetwork(type));
  }

  /** Whether a name speaks of GPUs and of no network, for a claim whose source is not known. */
  public static boolean suggestsGpus(String name) {
    return Gpus.isNamedIn(name) && !isNetwork(name);
  }

  private static boolean isNetwork(String name) {
    return NETWORK.matcher(name.replace("kubernetes", "")).find();
  }

  /**
   * Nothing marks a device as a GPU, so the names decide. Admin access is for monitoring and takes
   * no device, and a request such as "gpu-nic" of a network class is not for a GPU.
   */
  public boolean isForGpus() {
    return !hasAdminAccess()
        && !ComputeDomains.isChannel(this)
        && Lists.all(
            deviceClasses(),
            type -> Gpus.isNamedIn(type) || (Gpus.isNamedIn(name) && !isNetwork(type)));
  }
}
