package io.podmuster.repository;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.rules.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the kustomizations of a repository will still do to the files that they take. */
public final class Overlays {
  /** Findings at a field that is there, about another that is not. */
  private static final Set<String> LACKING_ELSEWHERE =
      Set.of("template.missing-volume", "dra.dangling-claim", "dra.unused-claim");

  private static final String SELECTOR = "template.selector-mismatch";

  private final Map<Path, List<Field>> targets = new HashMap<>();
  private final Set<Path> labelled = new HashSet<>();

  Overlays(List<Kustomization> kustomizations) {
    Map<Path, List<Field>> read = new HashMap<>();
    for (Kustomization overlay : kustomizations) {
      List<Kustomization> all = overlay.withBases();
      List<Field> patched =
          all.stream()
              .flatMap(
                  each ->
                      read
                          .computeIfAbsent(InputReader.real(each.file()), unused -> each.targets())
                          .stream())
              .toList();
      for (Path file : all.stream().flatMap(each -> each.resources().stream()).toList()) {
        targets.computeIfAbsent(file, unused -> new ArrayList<>()).addAll(patched);
        if (Lists.any(all, Kustomization::addsLabels)) {
          labelled.add(file);
        }
      }
    }
  }

  /**
   * Whether the finding is about something that the object lacks and that an overlay may supply.
   */
  public boolean mayMend(Finding finding, Field object, InputFile file) {
    if (file.origin() != InputFile.Origin.WALKED) {
      return false;
    }
    Path path = InputReader.real(Path.of(file.name()));
    if (finding.rule().equals(SELECTOR) && labelled.contains(path)) {
      return true;
    }
    boolean lacking =
        finding.rule().equals(SELECTOR)
            || LACKING_ELSEWHERE.contains(finding.rule())
            || (finding.field().beyond().isEmpty()
                && object.node().at(finding.field().pointer()).isMissingNode());
    return lacking
        && Lists.any(targets.getOrDefault(path, List.of()), target -> isFor(target, object));
  }

  /** A name that is a pattern, or has an overlay's prefix, is given the benefit of the doubt. */
  private static boolean isFor(Field target, Field object) {
    String name = target.get("name").text();
    return (target.get("kind").text().isEmpty()
            || target.get("kind").text().contains(object.get("kind").text()))
        && (!Names.isDnsSubdomain(name) || name.contains(Meta.name(object)));
  }
}
