package io.podmuster.judge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MeteredViewTest {
  private static Field large(Kind kind, String name) {
    ObjectNode object =
        Fixtures.tree(
            "{apiVersion: %s, kind: %s, metadata: {name: %s}}"
                .formatted(kind.apiVersion(), kind.name(), name));
    return Field.of(object.put("padding", "x".repeat(400_000)));
  }

  @Test
  void oneJudgementReadsOnlySoMuchOfATenantsObjects() {
    List<String> asked = new ArrayList<>();
    MeteredView view =
        new MeteredView(
            new ClusterView() {
              @Override
              public Lookup get(Kind kind, String namespace, String name) {
                asked.add(name);
                return new Lookup.Found(large(kind, name));
              }

              @Override
              public Optional<List<Field>> list(Kind kind, String namespace) {
                return Optional.empty();
              }
            });

    List<Lookup> templates =
        IntStream.range(0, 100)
            .mapToObj(i -> view.get(Kinds.RESOURCE_CLAIM_TEMPLATE, "team", "t" + i))
            .toList();

    assertThat(templates.subList(3, 100)).allMatch(Lookup.Unknown.class::isInstance);
    assertThat(view.get(Kinds.RESOURCE_CLAIM_TEMPLATE, "team", "t0").found()).isPresent();
    assertThat(view.get(Kinds.NAMESPACE, "", "team").found()).isPresent();
    assertThat(asked).containsExactly("t0", "t1", "t2", "team");
  }
}
