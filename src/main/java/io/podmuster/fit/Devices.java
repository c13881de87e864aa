package io.podmuster.fit;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.json.Work;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Overview;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The DRA devices of all ResourceSlices, by number. */
public final class Devices {
  public static final Overview<Devices> OVERVIEW =
      new Overview<>(Kinds.RESOURCE_SLICE, Devices.class, Devices::new);

  private static final int MOST_SELECTORS_KEPT = 256;
  private static final int MOST_COUNTS_KEPT = 32;
  private static final int DEVICES_PER_STEP = 16;

  private record Pool(String driver, String name) {
    static Pool of(Field spec) {
      return new Pool(spec.get("driver").text(), spec.get("pool", "name").text());
    }
  }

  /**
   * The number of each device's node among some nodes, and the nodes whose pools are being
   * rewritten.
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Homes(
      Column<String> nodeNames, int[] nodeOfDevice, BitSet unsettled, Map<BitSet, long[]> counts) {}

  /** Gathers the columns of {@code attributes} or of {@code capacity}, by domain and name. */
  private static final class Table {
    private final Map<String, Map<String, Column.Builder<Object>>> builders = new HashMap<>();

    void add(int device, String driver, Field map, Function<Field, Object> value) {
      Map<String, Field> qualified = new HashMap<>();
      map.entries()
          .forEach(
              (key, field) -> qualified.put(key.contains("/") ? key : driver + "/" + key, field));
      qualified.forEach(
          (key, field) ->
              builders
                  .computeIfAbsent(key.substring(0, key.indexOf('/')), unused -> new HashMap<>())
                  .computeIfAbsent(
                      key.substring(key.indexOf('/') + 1), unused -> new Column.Builder<>())
                  .add(device, value.apply(field)));
    }

    Map<String, Map<String, Column<Object>>> build() {
      Map<String, Map<String, Column<Object>>> columns = new HashMap<>();
      builders.forEach((domain, names) -> columns.put(domain, Column.build(names)));
      return columns;
    }
  }

  private final DeviceColumns columns;
  private final Column<String> nodeNames;

  /**
   * The devices that are not local to one node, by the selector of their nodes; a missing one
   * stands for all.
   */
  private final Map<JsonNode, BitSet> remote = new HashMap<>();

  private final BitSet shareable;
  private final Set<String> unsettledNodes = new HashSet<>();
  private final boolean settled;
  private final Map<String, DeviceSelector.Outcome> outcomes = new ConcurrentHashMap<>();
  private volatile @Nullable Homes homes;

  private Devices(List<Field> slices) {
    Map<Pool, Long> generations = new HashMap<>();
    slices.forEach(
        slice -> generations.merge(Pool.of(slice.get("spec")), generationOf(slice), Math::max));
    List<Field> current =
        Lists.filter(
            slices,
            slice ->
                generations.getOrDefault(Pool.of(slice.get("spec")), 0L) == generationOf(slice));
    Map<Pool, Long> seen =
        current.stream()
            .collect(
                Collectors.groupingBy(slice -> Pool.of(slice.get("spec")), Collectors.counting()));

    Column.Builder<Object> drivers = new Column.Builder<>();
    Column.Builder<Object> multiple = new Column.Builder<>();
    Column.Builder<String> local = new Column.Builder<>();
    Table attributes = new Table();
    Table capacity = new Table();
    int number = 0;
    for (Field slice : current) {
      Field spec = Packed.unpack(slice).get("spec");
      String driver = spec.get("driver").text();
      if (seen.getOrDefault(Pool.of(spec), 0L)
          < spec.get("pool", "resourceSliceCount").numberOr(1)) {
        unsettledNodes.add(spec.get("nodeName").text());
      }
      for (Field entry : spec.get("devices").items()) {
        // v1beta1 keeps a device's fields under "basic".
        Field device = entry.get("basic").or(entry);
        Field reach = spec.get("perDeviceNodeSelection").isTrue() ? device : spec;
        if (reach.get("nodeName").text().isEmpty()) {
          remote
              .computeIfAbsent(reach.get("nodeSelector").node(), unused -> new BitSet())
              .set(number);
        } else {
          local.add(number, reach.get("nodeName").text());
        }
        drivers.add(number, driver);
        multiple.add(number, device.get("allowMultipleAllocations").isTrue());
        attributes.add(number, driver, device.get("attributes"), DeviceValues::ofAttribute);
        capacity.add(number, driver, device.get("capacity"), DeviceValues::ofCapacity);
        number++;
      }
    }
    columns =
        new DeviceColumns(
            number, drivers.build(), multiple.build(), attributes.build(), capacity.build());
    nodeNames = local.build();
    shareable = columns.allowsMultiple().where(Boolean.TRUE::equals);
    settled = !unsettledNodes.contains("");
  }

  private static long generationOf(Field slice) {
    return slice.get("spec", "pool", "generation").numberOr(0);
  }

  /**
   * False while a pool that is not one node's lacks some of its slices, so that any node may get
   * more.
   */
  boolean isSettled() {
    return settled;
  }

  BitSet all() {
    BitSet all = new BitSet();
    all.set(0, columns.size());
    return all;
  }

  /**
   * An expression costs the same whether or not its outcome was kept, so a verdict does not depend
   * on that.
   */
  DeviceSelector.Outcome select(String expression) {
    Work.spend(DeviceSelector.stepsToCompile(expression));
    DeviceSelector.Outcome outcome = outcomes.get(expression);
    if (outcome == null) {
      outcome = Work.uncounted(() -> DeviceSelector.select(expression, columns));
      if (outcomes.size() >= MOST_SELECTORS_KEPT) {
        outcomes.clear();
      }
      outcomes.put(expression, outcome);
    }
    Work.spend(outcome.steps());
    return outcome;
  }

  /** How many of these devices each node can reach. The result must not be changed. */
  long[] countsOn(Nodes nodes, BitSet devices) {
    Work.spend(columns.size() / DEVICES_PER_STEP);
    Homes known = homesAmong(nodes);
    if (known.counts().size() >= MOST_COUNTS_KEPT) {
      known.counts().clear();
    }
    return known
        .counts()
        .computeIfAbsent(
            (BitSet) devices.clone(), unused -> Work.uncounted(() -> count(nodes, known, devices)));
  }

  private long[] count(Nodes nodes, Homes known, BitSet devices) {
    long[] counts = new long[nodes.size()];
    for (int device = devices.nextSetBit(0); device >= 0; device = devices.nextSetBit(device + 1)) {
      int node = known.nodeOfDevice()[device];
      if (node != Column.NO_VALUE) {
        counts[node] =
            shareable.get(device)
                ? Amounts.UNLIMITED
                : Math.min(counts[node] + 1, Amounts.UNLIMITED);
      }
    }
    remote.forEach(
        (selector, offered) -> {
          BitSet wanted = (BitSet) offered.clone();
          wanted.and(devices);
          if (!wanted.isEmpty()) {
            long count = wanted.intersects(shareable) ? Amounts.UNLIMITED : wanted.cardinality();
            BitSet reaching =
                Field.of(selector).isAbsent() ? nodes.all() : nodes.matching(Field.of(selector));
            reaching.stream()
                .forEach(node -> counts[node] = Math.min(counts[node] + count, Amounts.UNLIMITED));
          }
        });
    known.unsettled().stream().forEach(node -> counts[node] = Amounts.UNLIMITED);
    return counts;
  }

  /** How many allocations these devices allow in the whole cluster. */
  long total(BitSet devices) {
    return devices.intersects(shareable) || !unsettledNodes.isEmpty()
        ? Long.MAX_VALUE
        : devices.cardinality();
  }

  boolean areLocal(BitSet devices) {
    return remote.values().stream().noneMatch(devices::intersects);
  }

  private Homes homesAmong(Nodes nodes) {
    Homes known = homes;
    if (known == null || !known.nodeNames().equals(nodes.names())) {
      Map<String, Integer> numbers = nodes.numbersByName();
      int[] nodeOfCode =
          nodeNames.values().stream()
              .mapToInt(name -> numbers.getOrDefault(name, Column.NO_VALUE))
              .toArray();
      int[] nodeOfDevice =
          IntStream.of(nodeNames.codes(columns.size()))
              .map(code -> code == Column.NO_VALUE ? code : nodeOfCode[code])
              .toArray();
      known =
          new Homes(
              nodes.names(),
              nodeOfDevice,
              nodes.names().where(unsettledNodes::contains),
              new ConcurrentHashMap<>());
      homes = known;
    }
    return known;
  }
}
