package io.podmuster.repository;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import io.podmuster.repository.InputFile.Origin;
import io.podmuster.repository.InputIndex.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the rules may conclude about one file. A repository holds independent examples and only a
 * part of its cluster, so the nearest namesake wins, and an object is missing only where the file
 * itself shows that it brings that kind.
 */
final class FileView implements ClusterView {
  /** Drivers install these DeviceClasses, so no repository lists them. */
  private static final Pattern OF_DRIVERS =
      Pattern.compile(
          "(.*\\.)?(nvidia|amd|google|intel|ibm|amazon|amazonaws|azure|huawei|mellanox)\\.com|(.*\\.)?(k8s\\.io|aws|networking\\.gke\\.io|dra\\.net|dra\\.cpu)");

  private final InputIndex index;
  private final ClusterView cluster;
  private final InputFile file;
  private final Path folder;
  private final Map<Kind, Map<String, List<Entry>>> own = new HashMap<>();
  private final Map<List<Object>, Optional<List<Field>>> lists = new HashMap<>();
  private final Overview.Memo overviews = new Overview.Memo();

  FileView(InputIndex index, InputFile file) {
    this.index = index;
    this.cluster = index.cluster;
    this.file = file;
    this.folder = InputIndex.folderOf(file);
    InputIndex.index(file, index.registry, own);
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    List<Entry> namesakes = namesakes(kind, name);
    List<Entry> nearest = nearest(Lists.filter(namesakes, entry -> isIn(entry, kind, namespace)));
    if (!nearest.isEmpty() && Lists.all(nearest, this::isOfAnotherExample)) {
      Lookup live = cluster.get(kind, namespace, name);
      return live.isAbsent() ? new Lookup.Unknown("only another example defines it") : live;
    }
    if (isAmbiguous(nearest)) {
      index.noteAmbiguity(kind, name, nearest);
      return new Lookup.Unknown("several files define it");
    }
    if (!nearest.isEmpty()) {
      return new Lookup.Found(nearest.get(nearest.size() - 1).object());
    }
    Lookup live = cluster.get(kind, namespace, name);
    if (file.unnamed().contains(kind) && !(live instanceof Lookup.Found)) {
      return new Lookup.Unknown("a name in the file is a placeholder");
    }
    return live instanceof Lookup.Unknown
            && cluster.serves(kind) != Served.YES
            && provesAbsent(kind, name, namesakes)
        ? new Lookup.Absent()
        : live;
  }

  private boolean provesAbsent(Kind kind, String name, List<Entry> elsewhere) {
    if (index.complete) {
      return true;
    }
    // Without a namespace of their own, the two may be applied to the same one.
    boolean mayMeet =
        !elsewhere.isEmpty()
            && Lists.any(
                file.objects(),
                each ->
                    !each.statesNamespace()
                        && index.registry.kindOf(each.root()).filter(Kind::namespaced).isPresent());
    return own.containsKey(kind)
        && !mayMeet
        && !(kind.equals(Kinds.DEVICE_CLASS) && OF_DRIVERS.matcher(name).matches());
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return lists.computeIfAbsent(
        List.of(kind, kind.namespaced() ? namespace : ""), unused -> read(kind, namespace));
  }

  private Optional<List<Field>> read(Kind kind, String namespace) {
    Map<List<String>, Field> found = new LinkedHashMap<>();
    Optional<List<Field>> live = cluster.list(kind, namespace);
    live.orElse(List.of())
        .forEach(object -> found.put(List.of(Meta.namespace(object), Meta.name(object)), object));
    boolean vouched = index.complete;
    for (String name : names(kind)) {
      Map<String, List<Entry>> byNamespace = new LinkedHashMap<>();
      for (Entry entry : namesakes(kind, name)) {
        if ((namespace.isEmpty() || isIn(entry, kind, namespace))
            && (index.complete || isNear(entry))) {
          byNamespace
              .computeIfAbsent(
                  kind.namespaced() ? Meta.namespace(entry.object()) : "",
                  unused -> new ArrayList<>(1))
              .add(entry);
        }
      }
      for (Map.Entry<String, List<Entry>> each : byNamespace.entrySet()) {
        List<Entry> nearest = nearest(each.getValue());
        if (isAmbiguous(nearest)) {
          index.noteAmbiguity(kind, name, nearest);
          return Optional.empty();
        }
        found.put(List.of(each.getKey(), name), nearest.get(nearest.size() - 1).object());
        // A quota holds whatever others there are. Some of the nodes or queues prove nothing.
        vouched |=
            kind.namespaced()
                || Lists.any(each.getValue(), entry -> entry.file().origin() == Origin.NAMED);
      }
    }
    boolean known =
        live.isPresent()
            || ((vouched || own.containsKey(kind)) && cluster.serves(kind) != Served.YES);
    return known && !file.unnamed().contains(kind)
        ? Optional.of(List.copyOf(found.values()))
        : Optional.empty();
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    Kind kind = overview.kind();
    if (names(kind).isEmpty() || (kind.namespaced() && cluster.serves(kind) == Served.YES)) {
      return cluster.serves(kind) == Served.UNKNOWN && index.complete
          ? overviews.get(overview, () -> list(kind, ""))
          : cluster.overview(overview);
    }
    // Files that see the same objects share the analysis.
    return list(kind, "").flatMap(objects -> index.overviewOf(overview, objects));
  }

  @Override
  public Served serves(Kind kind) {
    return cluster.serves(kind);
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return cluster.servedVersion(kind);
  }

  private Map<String, List<Entry>> others(Kind kind) {
    return file.origin() == Origin.RENDERED ? Map.of() : index.all(kind);
  }

  private Set<String> names(Kind kind) {
    Set<String> names = new LinkedHashSet<>(others(kind).keySet());
    names.addAll(own.getOrDefault(kind, Map.of()).keySet());
    return names;
  }

  private List<Entry> namesakes(Kind kind, String name) {
    List<Entry> others = others(kind).getOrDefault(name, List.of());
    return file.isEvidence()
        ? others
        : Lists.concat(others, own.getOrDefault(kind, Map.of()).getOrDefault(name, List.of()));
  }

  private static boolean isIn(Entry entry, Kind kind, String namespace) {
    return !kind.namespaced() || Meta.namespace(entry.object()).equals(namespace);
  }

  /** Whether an object that this file does not name is meant for it all the same. */
  private boolean isNear(Entry entry) {
    String namespace = Meta.namespace(entry.object());
    return entry.file().origin() == Origin.NAMED
        || entry.folder().equals(folder)
        || !(namespace.isEmpty() || namespace.equals("default") || isOfAnotherExample(entry));
  }

  private boolean isOfAnotherExample(Entry entry) {
    return index.isSpokenFor(entry) && !folder.startsWith(entry.folder());
  }

  /** This file first, then its folder, and then whatever shares most of its path. */
  private List<Entry> nearest(List<Entry> entries) {
    int best = entries.stream().mapToInt(this::nearness).max().orElse(0);
    return entries.size() < 2 ? entries : Lists.filter(entries, entry -> nearness(entry) == best);
  }

  private int nearness(Entry entry) {
    if (entry.file().name().equals(file.name())) {
      return Integer.MAX_VALUE;
    }
    int shared = 0;
    while (shared < Math.min(folder.getNameCount(), entry.folder().getNameCount())
        && folder.getName(shared).equals(entry.folder().getName(shared))) {
      shared++;
    }
    return 2 * shared + (shared == entry.folder().getNameCount() ? 1 : 0);
  }

  /** Within one file the later object wins, as with kubectl. */
  private static boolean isAmbiguous(List<Entry> nearest) {
    return Lists.any(
        nearest,
        entry ->
            !entry.file().name().equals(nearest.get(0).file().name())
                && !entry.object().node().equals(nearest.get(0).object().node()));
  }
}
