package io.podmuster.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class MemberMapTest {
  private static final int NAMES = 3 * MemberMap.MOST_IN_ARRAY;

  @Property(tries = 200)
  void behavesAsALinkedHashMapOnBothSidesOfTheArrayLimit(
      @ForAll @Size(max = 300) List<@IntRange(max = 100_000) Integer> seeds) {
    Map<String, JsonNode> actual = new MemberMap<>();
    Map<String, JsonNode> expected = new LinkedHashMap<>();
    for (int seed : seeds) {
      Function<Map<String, JsonNode>, Object> step = step(seed);
      assertThat(step.apply(actual)).isEqualTo(step.apply(expected));
      assertThat(List.copyOf(actual.entrySet())).isEqualTo(List.copyOf(expected.entrySet()));
      assertThat(actual.size()).isEqualTo(expected.size());
    }
  }

  private static Function<Map<String, JsonNode>, Object> step(int seed) {
    String text = "name-" + seed % NAMES;
    String name = seed % 7 < 3 ? text.intern() : text;
    JsonNode value = IntNode.valueOf(seed);
    return switch (seed / NAMES % 10) {
      case 0 -> map -> map.remove(name);
      case 1 -> map -> map.keySet().removeIf(key -> key.startsWith(name));
      case 2 -> map -> map.get(name);
      case 3 -> map -> map.containsKey(name);
      case 4 -> map -> map.entrySet().stream().findFirst().map(first -> first.setValue(value));
      default -> map -> map.put(name, value);
    };
  }

  @Example
  void aWideObjectKeepsEveryMemberInOrder() {
    ObjectNode wide = Json.object();
    List<String> names = IntStream.range(0, NAMES).mapToObj(i -> "name-" + (NAMES - i)).toList();
    names.forEach(name -> wide.put(name, name));
    assertThat(wide.propertyStream().map(Map.Entry::getKey)).containsExactlyElementsOf(names);
    assertThat(names).allMatch(name -> Field.of(wide).get(name).is(name));
  }

  @Example
  void aTreeEqualsJacksonsOwnAndItsCopyIsIndependent() throws IOException {
    String text = "{\"b\":{\"Aa\":1,\"BB\":[{\"c\":null}]},\"a\":\"x\"}";
    JsonNode tree = Json.parse(text);
    JsonNode plain = new ObjectMapper().readTree(text);
    JsonNode copy = tree.deepCopy();
    copy.withObject("/b/BB/0").put("c", 2);

    assertThat(tree).isEqualTo(plain).hasSameHashCodeAs(plain).hasToString(text);
    assertThat(plain).isEqualTo(tree).isNotEqualTo(copy);
  }
}
