package io.podmuster.repository;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.judge.ObjectsView;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Overview;
import io.podmuster.manifest.Document;
import io.podmuster.model.Registry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The output of {@code podmuster snapshot}, which answers as the cluster did. Its first object says
 * which kinds it holds in full.
 */
public final class Snapshot extends ForwardingView {
  private static final String API_VERSION = "podmuster.io/v1";
  private static final String KIND = "Snapshot";

  private final Field header;

  private Snapshot(Field header, ClusterView objects) {
    super(objects);
    this.header = header;
  }

  /**
   * @param namespace empty for all of them
   */
  public static ObjectNode header(
      Map<Kind, String> versions, List<Kind> notServed, String namespace) {
    ObjectNode header = Json.object().put("apiVersion", API_VERSION).put("kind", KIND);
    header.putObject("metadata").put("name", "cluster");
    header.put("namespace", namespace);
    ObjectNode complete = header.putObject("complete");
    versions.forEach((kind, version) -> complete.put(kind.resource(), version));
    ArrayNode absent = header.putArray("notServed");
    notServed.forEach(kind -> absent.add(kind.resource()));
    return header;
  }

  static boolean isHeader(Field object) {
    return object.get("apiVersion").is(API_VERSION) && object.get("kind").is(KIND);
  }

  public static Optional<Snapshot> in(InputFile file, Registry registry) {
    List<Field> objects = Lists.map(file.objects(), Document::root);
    return Lists.first(objects, Snapshot::isHeader)
        .map(
            header ->
                new Snapshot(header, new ObjectsView(registry, objects, "", ClusterView.BLIND)));
  }

  private boolean holdsAll(Kind kind, String namespace) {
    String only = header.get("namespace").text();
    return servedVersion(kind).isPresent()
        && (!kind.namespaced() || only.isEmpty() || only.equals(namespace));
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    Lookup found = behind.get(kind, namespace, name);
    if (found instanceof Lookup.Found) {
      return found;
    }
    return holdsAll(kind, namespace)
        ? new Lookup.Absent()
        : new Lookup.Unknown("the snapshot does not hold " + kind.resource());
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return holdsAll(kind, namespace)
        ? Optional.of(behind.list(kind, namespace).orElse(List.of()))
        : Optional.empty();
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return Lists.filter(
        list(kind, namespace).orElse(List.of()), object -> key.apply(object).equals(value));
  }

  @Override
  public Served serves(Kind kind) {
    if (servedVersion(kind).isPresent()) {
      return Served.YES;
    }
    return Lists.any(header.get("notServed").items(), each -> each.is(kind.resource()))
        ? Served.NO
        : Served.UNKNOWN;
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return Optional.of(header.get("complete").key(kind.resource()).text())
        .filter(version -> !version.isEmpty());
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return servedVersion(overview.kind())
        .flatMap(
            version ->
                behind
                    .overview(overview)
                    .or(
                        () ->
                            Optional.of(
                                new Overview.Seen<>(overview.analysis().apply(List.of()), true))));
  }
}
