package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Names;
import java.util.List;
import java.util.function.Function;

/**
 * The node labels within one value of which some pods must, and should, stay. Each is empty where
 * nothing is asked.
 */
public record Topology(String required, String preferred) {
  public static final Topology NONE = new Topology("", "");

  /**
   * A value that is no label's key asks for nothing. Nor does a pod that Kueue places by topology,
   * since that pins each pod itself.
   */
  public static Topology of(Field pod) {
    return isKueues(pod)
        ? NONE
        : new Topology(
            keyIn(pod.annotation(Keys.TOPOLOGY)), keyIn(pod.annotation(Keys.PREFERRED_TOPOLOGY)));
  }

  public static boolean isKueues(Field pod) {
    return pod.annotation(KueueKeys.REQUIRED_TOPOLOGY)
        .or(pod.annotation(KueueKeys.PREFERRED_TOPOLOGY))
        .isPresent();
  }

  /**
   * What every role that has pods asks for, which then holds for all of them together. Where they
   * differ, each role's is its own.
   */
  public static Topology of(Gang gang) {
    List<Topology> asked =
        gang.parts().stream()
            .filter(part -> part.pods() > 0)
            .map(part -> of(part.podSet().template()))
            .toList();
    return new Topology(shared(asked, Topology::required), shared(asked, Topology::preferred));
  }

  private static String shared(List<Topology> asked, Function<Topology, String> key) {
    return asked.stream().map(key).distinct().count() == 1 ? key.apply(asked.get(0)) : "";
  }

  private static String keyIn(Field annotation) {
    return Names.isQualifiedName(annotation.text()) ? annotation.text() : "";
  }

  public boolean isEmpty() {
    return equals(NONE);
  }
}
