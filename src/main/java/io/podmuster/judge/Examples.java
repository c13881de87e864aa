package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Manifests;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.rules.Finding;
import io.podmuster.settings.SettingsLoader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * The manifests that show one rule. The last document of each is the one that is judged.
 *
 * @param settings the settings that both need; empty if the defaults do
 * @param before for a rule about updates, the object that both replace; else empty
 */
public record Examples(String bad, String good, String settings, String before) {
  private static final String NAMESPACE = "team-a";

  public static Examples of(String rule) {
    return new Examples(
        read(rule, "bad"), read(rule, "good"), read(rule, "settings"), read(rule, "before"));
  }

  /** The findings for {@link #bad} or {@link #good}. */
  public List<Finding> judge(String example, Registry registry) {
    List<Field> objects = objectsOf(example, registry);
    Field last = objects.get(objects.size() - 1);
    Kind kind = registry.kindOf(last).orElseThrow();
    String namespace = last.get("metadata", "namespace").textOr(NAMESPACE);
    Judge judge =
        new Judge(
            new Context(
                registry,
                SettingsLoader.parse(settings),
                new ObjectsView(registry, objects, NAMESPACE, ServedApis.statedIn(example))));
    if (before.isEmpty()) {
      return judge.judge(kind, last, namespace).findings();
    }
    List<Field> old = objectsOf(before, registry);
    return judge.judgeUpdate(kind, last, old.get(old.size() - 1), namespace).findings();
  }

  private static List<Field> objectsOf(String example, Registry registry) {
    Manifests manifests = new Manifests(registry, NAMESPACE);
    manifests.add("example", example.getBytes(StandardCharsets.UTF_8));
    if (manifests.objects().isEmpty() || !manifests.problems().isEmpty()) {
      throw new IllegalStateException("an example is missing or broken: " + manifests.problems());
    }
    return manifests.objects().stream().map(Document::root).toList();
  }

  private static String read(String rule, String name) {
    try (InputStream file =
        Examples.class.getResourceAsStream("/rules/" + rule + "/" + name + ".yaml")) {
      return file == null ? "" : new String(file.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
