package io.podmuster.repository;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import io.podmuster.manifest.Document;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The objects of all inputs, by kind and name. Each file gets its own {@link FileView} of them. */
public final class InputIndex {
  /** An object, and where it was written. */
  record Entry(Field object, InputFile file, Path folder) {}

  private record Analysed(List<Field> objects, Overview.Memo overviews) {}

  final Registry registry;
  final ClusterView cluster;
  final boolean complete;

  private final Map<Kind, Map<String, List<Entry>>> byKind = new HashMap<>();
  private final Map<Kind, Analysed> latest = new HashMap<>();
  private final SortedSet<String> ambiguities = new TreeSet<>();
  private final Set<Path> foldersWithWorkloads = new HashSet<>();

  /**
   * @param cluster a live one, a snapshot, or {@link ClusterView#BLIND}
   * @param complete whether what the files lack is missing
   */
  public InputIndex(
      List<InputFile> files, Registry registry, ClusterView cluster, boolean complete) {
    this.registry = registry;
    this.cluster = cluster;
    this.complete = complete;
    files.stream().filter(InputFile::isEvidence).forEach(file -> index(file, registry, byKind));
    files.stream()
        .filter(file -> Lists.any(file.objects(), this::runsPods))
        .forEach(file -> foldersWithWorkloads.add(folderOf(file)));
  }

  private boolean runsPods(Document document) {
    return registry
        .definitionFor(document.root())
        .filter(kind -> kind.purpose() == WorkloadKind.Purpose.RUNS_PODS)
        .isPresent();
  }

  /** Whether the object was found beside workloads, for which it is then taken to be meant. */
  boolean isSpokenFor(Entry entry) {
    return !complete
        && entry.file().origin() == InputFile.Origin.WALKED
        && foldersWithWorkloads.contains(entry.folder());
  }

  static void index(InputFile file, Registry registry, Map<Kind, Map<String, List<Entry>>> byKind) {
    Path folder = folderOf(file);
    for (Document document : file.objects()) {
      registry
          .kindOf(document.root())
          .ifPresent(
              kind ->
                  byKind
                      .computeIfAbsent(kind, unused -> new LinkedHashMap<>())
                      .computeIfAbsent(Meta.name(document.root()), unused -> new ArrayList<>(1))
                      .add(new Entry(document.root(), file, folder)));
    }
  }

  static Path folderOf(InputFile file) {
    Path path = Path.of(file.name().replace('\0', '?')).toAbsolutePath().normalize();
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  public ClusterView viewFrom(InputFile file) {
    return new FileView(this, file);
  }

  /** By name, in whatever namespace. */
  Map<String, List<Entry>> all(Kind kind) {
    return byKind.getOrDefault(kind, Map.of());
  }

  <T> Optional<Overview.Seen<T>> overviewOf(Overview<T> overview, List<Field> objects) {
    Analysed known = latest.get(overview.kind());
    if (known == null || !known.objects().equals(objects)) {
      known = new Analysed(objects, new Overview.Memo());
      latest.put(overview.kind(), known);
    }
    return known.overviews().get(overview, () -> Optional.of(objects));
  }

  void noteAmbiguity(Kind kind, String name, List<Entry> rivals) {
    List<String> files = rivals.stream().map(entry -> entry.file().name()).distinct().toList();
    ambiguities.add(
        "%s %s (%s, %s%s)"
            .formatted(
                kind.name(),
                name,
                files.get(0),
                files.get(1),
                files.size() > 2 ? " and " + (files.size() - 2) + " more" : ""));
  }

  /** The names that a rule asked for, and that stand for different objects equally near. */
  public SortedSet<String> ambiguities() {
    return Collections.unmodifiableSortedSet(ambiguities);
  }
}
