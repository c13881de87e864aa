package io.podmuster.manifest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.model.Registry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Collects the Kubernetes objects of any number of inputs, as the API server would receive them.
 */
public final class Manifests {
  private final Registry registry;
  private final String namespace;
  private final List<Document> objects = new ArrayList<>();
  private final List<InputProblem> problems = new ArrayList<>();
  private int unrelated;

  /** The namespace is for objects that state none. */
  public Manifests(Registry registry, String namespace) {
    this.registry = registry;
    this.namespace = namespace;
  }

  /** Reads one input, whatever it holds, without throwing. */
  public void add(String name, byte[] bytes) {
    if (bytes.length > InputLimits.FILE_BYTES) {
      problems.add(
          InputProblem.unreadable(
              name,
              "It is larger than %d MiB. Split it into several files."
                  .formatted(InputLimits.FILE_BYTES >> 20)));
    } else {
      add(SourceText.decode(name, bytes), true);
    }
  }

  /**
   * @param isMeantForKubectl false for a file that was only found, whose lists and single values
   *     may be any program's
   */
  public void add(SourceText source, boolean isMeantForKubectl) {
    if (source.text().isBlank()) {
      problems.add(
          new InputProblem(
              Location.startOf(source.name()),
              "This input is empty. Did the command that writes it fail?",
              false));
    }
    Documents documents = Documents.parse(source);
    problems.addAll(documents.unreadable());
    for (Document document : documents.readable()) {
      if (isUnrelated(document.root()) || (!isMeantForKubectl && !document.tree().isObject())) {
        unrelated++;
        continue;
      }
      problems.addAll(document.problems());
      if (document.problems().stream().noneMatch(InputProblem::fatal)) {
        collect(document);
      }
    }
  }

  public List<Document> objects() {
    return Collections.unmodifiableList(objects);
  }

  public List<InputProblem> problems() {
    return Collections.unmodifiableList(problems);
  }

  /** How many documents were meant for another program, as a chart's values are. */
  public int unrelated() {
    return unrelated;
  }

  private static boolean isUnrelated(Field root) {
    if (root.node().isArray()) {
      return root.items().stream().noneMatch(Manifests::isMeantAsObject);
    }
    return root.node().isObject() && !isMeantAsObject(root);
  }

  /** Other programs use each of these keys too, but rarely two of them. */
  private static boolean isMeantAsObject(Field root) {
    boolean hasKind = root.get("kind").isPresent();
    boolean hasVersion = root.get("apiVersion").isPresent();
    return (hasKind && hasVersion) || ((hasKind || hasVersion) && root.get("metadata").isPresent());
  }

  private void collect(Document document) {
    Field root = document.root();
    if (!(root.node() instanceof ObjectNode object)) {
      refuse(
          document,
          root,
          root.node().isArray()
              ? "kubectl takes no bare list of objects. Separate them with ---, or make them the items of a List."
              : "This is a single value, not an object with apiVersion and kind.");
      return;
    }
    for (Field required : List.of(root.get("apiVersion"), root.get("kind"))) {
      if (required.text().isEmpty()) {
        refuse(
            document,
            required,
            "This object has no " + required.path() + ", so kubectl refuses it.");
        return;
      }
    }
    if (root.get("kind").text().endsWith("List") && root.node().has("items")) {
      collectItems(document);
      return;
    }
    objects.add(document);
    Optional<Kind> kind = registry.kindOf(root);
    if (kind.isEmpty()) {
      Misspellings.of(document, registry).ifPresent(problems::add);
      return;
    }
    AsSubmitted.complete(kind.get(), object, namespace, registry);
    Field name = root.get("metadata", "name");
    if (name.node().asText().isEmpty() && root.get("metadata", "generateName").isAbsent()) {
      refuse(document, name, "This object has no metadata.name, so the API server refuses it.");
    }
  }

  private void collectItems(Document list) {
    String kind = list.root().get("kind").text();
    Field items = list.root().get("items");
    if (items.isPresent() && !items.node().isArray()) {
      refuse(list, items, "The items of a " + kind + " must be a list.");
      return;
    }
    for (int i = 0; i < items.node().size(); i++) {
      // The API server leaves these out of the items of a JobList and its like.
      if (items.node().get(i) instanceof ObjectNode item
          && !item.has("kind")
          && !item.has("apiVersion")) {
        item.put("kind", kind.substring(0, kind.length() - "List".length()));
        item.set("apiVersion", list.tree().get("apiVersion"));
      }
      collect(list.item(i));
    }
  }

  private void refuse(Document document, Field at, String reason) {
    problems.add(InputProblem.fatal(document.locate(at.path()), reason));
  }
}
