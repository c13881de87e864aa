package io.podmuster.why;

import io.podmuster.fit.Nodes;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import io.podmuster.model.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One look at a cluster. It indexes what it reads, so that many workloads can be explained for the
 * cost of one. For one thread.
 */
public final class Survey {
  /**
   * What is left of the nodes beside the pods that are known.
   *
   * @param besideResidents the same for only the pods of DaemonSets and the static ones, which
   *     never end
   */
  record Vacancy(Nodes nodes, Nodes besideResidents, boolean complete) {
    static Vacancy of(Nodes nodes, List<Field> pods, boolean complete) {
      return new Vacancy(
          nodes.beside(pods), nodes.beside(Lists.filter(pods, Vacancy::isResident)), complete);
    }

    private static boolean isResident(Field pod) {
      Field kind = Meta.controller(pod).get("kind");
      return kind.is(Kinds.DAEMON_SET.name())
          || kind.is(Kinds.NODE.name())
          || pod.annotation("kubernetes.io/config.mirror").isPresent();
    }
  }

  private record Listed(List<Field> objects) {}

  private final Context context;
  private final Instant now;
  private final Supplier<Map<String, String>> unread;
  private final boolean ofCaches;
  private final Map<Kind, Optional<Listed>> everywhere = new HashMap<>();
  private @Nullable Vacancy ofAllNamespaces;
  private @Nullable Neighbourhood latest;

  private Survey(
      Context context, Instant now, Supplier<Map<String, String>> unread, boolean ofCaches) {
    this.context = context;
    this.now = now;
    this.unread = unread;
    this.ofCaches = ofCaches;
  }

  /** Of whole objects. The supplier says why each resource could not be read. */
  public static Survey of(Context context, Instant now, Supplier<Map<String, String>> unread) {
    return new Survey(context, now, unread, false);
  }

  /**
   * Of the server's caches, which hold only pods with a group, and of those neither placement nor
   * conditions.
   */
  public static Survey ofCaches(Context context, Instant now) {
    return new Survey(context, now, Map::of, true);
  }

  public Context context() {
    return context;
  }

  public boolean isOfCaches() {
    return ofCaches;
  }

  Instant now() {
    return now;
  }

  Map<String, String> unread() {
    return unread.get();
  }

  /** Only the latest is kept, so go through the namespaces one by one. */
  public Neighbourhood in(String namespace) {
    if (latest == null || !latest.namespace().equals(namespace)) {
      latest = new Neighbourhood(this, namespace);
    }
    return latest;
  }

  /** Empty if the pods of other namespaces are not known. */
  Optional<Vacancy> vacancy(Nodes nodes) {
    if (ofAllNamespaces == null) {
      ofAllNamespaces =
          context
              .cluster()
              .overview(Occupants.OVERVIEW)
              .map(Overview.Seen::value)
              .map(all -> Vacancy.of(nodes, all.pods(), all.complete()))
              .orElse(null);
    }
    return Optional.ofNullable(ofAllNamespaces);
  }

  /**
   * The PodGroups of all namespaces that a scheduler keeps room for; empty if they are not known.
   */
  Optional<List<Field>> reservingGroups(Kind kind) {
    return everywhere
        .computeIfAbsent(
            kind,
            unused ->
                context
                    .cluster()
                    .overview(
                        new Overview<>(
                            kind,
                            Listed.class,
                            all -> new Listed(Reservation.among(all, context.registry()))))
                    .map(Overview.Seen::value))
        .map(Listed::objects);
  }
}
