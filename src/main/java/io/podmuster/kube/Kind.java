package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes kind, in the versions that share one shape.
 *
 * @param versions those whose shape Podmuster knows, the preferred one first
 */
public record Kind(
    String group, String name, String plural, boolean namespaced, List<String> versions) {
  public Kind {
    versions = List.copyOf(versions);
  }

  public static Kind namespaced(String group, String name, String plural, String... versions) {
    return new Kind(group, name, plural, true, List.of(versions));
  }

  public static Kind clusterScoped(String group, String name, String plural, String... versions) {
    return new Kind(group, name, plural, false, List.of(versions));
  }

  public static String groupOf(String apiVersion) {
    int slash = apiVersion.indexOf('/');
    return slash < 0 ? "" : apiVersion.substring(0, slash);
  }

  public String apiVersion(String version) {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /** The API version of the preferred version. */
  public String apiVersion() {
    return apiVersion(versions.get(0));
  }

  /** Whether an object, or an owner reference, is of this kind, in whatever version. */
  public boolean describes(Field object) {
    return object.get("kind").is(name) && groupOf(object.get("apiVersion").text()).equals(group);
  }

  /** The name that kubectl takes, such as {@code podgroups.scheduling.x-k8s.io}. */
  public String resource() {
    return group.isEmpty() ? plural : plural + "." + group;
  }

  @Override
  public int hashCode() {
    return 31 * group.hashCode() + name.hashCode();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Kind that
            && name.equals(that.name)
            && group.equals(that.group)
            && versions.equals(that.versions));
  }

  @Override
  public String toString() {
    return name;
  }
}
