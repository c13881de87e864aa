package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Lists;
import io.podmuster.rules.NearNames;
import io.podmuster.text.Plural;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Holds one need against the nodes, and words the first bound that it breaks. */
final class Room {
  private final Need need;
  private final List<Bounds.Alike> pods;
  private final long minimum;
  private final Nodes nodes;

  /**
   * @param regions what is wrong is said of the best of those that passed every earlier bound
   */
  private record Breach(Bounds.Bound bound, long best, int regions) {}

  /**
   * @param minimum the need's, less the pods of which nothing can be said
   */
  Room(Need need, long minimum, List<Bounds.Alike> pods, Nodes nodes) {
    this.minimum = minimum;
    this.need = need;
    this.pods = pods;
    this.nodes = nodes;
  }

  Optional<Misfit> misfit() {
    return need.within()
        .map(this::inDomains)
        .orElseGet(this::inCluster)
        .or(this::onOneNode)
        .or(this::besideEachOther);
  }

  private Optional<Misfit> inCluster() {
    return breach(pods, minimum, Regions.whole(nodes), 1)
        .map(
            breach -> {
              Bounds.Bound bound = breach.bound();
              BitSet matching = new BitSet();
              bound.of().forEach(each -> matching.or(each.fit().eligible()));
              int count = matching.cardinality();
              return misfit(
                  Misfit.Reason.NO_ROOM,
                  bound.at().isPresent() ? bound.at().path() : need.at(),
                  "%s; the %s can hold %s."
                      .formatted(
                          needs(bound),
                          count == 1 ? "one node that matches" : count + " nodes that match",
                          bound.holds().apply(breach.best())),
                  bound.at().isPresent()
                      ? "Run fewer pods, or drop that demand."
                      : "Run fewer or smaller pods, or let them use more nodes.",
                  true);
            });
  }

  private Optional<Misfit> inDomains(Need.Within within) {
    String key = within.key().text();
    if (nodes.label(key).values().isEmpty()) {
      return Optional.of(
          misfit(
              Misfit.Reason.NO_DOMAIN,
              within.key().path(),
              "%s must stay within one domain of \"%s\", and no node has that label."
                  .formatted(need.title(), key),
              NearNames.didYouMean(key, nodes.labelKeys()) + "Name a label that the nodes have.",
              true));
    }
    return breach(pods, minimum, Regions.of(nodes.label(key), nodes), within.domains())
        .map(
            breach ->
                misfit(
                    Misfit.Reason.NO_DOMAIN,
                    within.key().path(),
                    breach.regions() == 0
                        ? inBestDomain(breach, key)
                        : "%s in a domain of %s that it has to itself; there are %d such groups, and only %s large enough."
                            .formatted(
                                needs(breach.bound()),
                                key,
                                within.domains(),
                                Plural.of(breach.regions(), "domain is", "domains are")),
                    "Run fewer or smaller pods, or name a wider topology level.",
                    true));
  }

  private String inBestDomain(Breach breach, String key) {
    return "%s within one domain of %s; the best can hold %s."
        .formatted(needs(breach.bound()), key, breach.bound().holds().apply(breach.best()));
  }

  private Optional<Misfit> onOneNode() {
    Map<String, SingleNodeUse> anchors = new LinkedHashMap<>();
    pods.forEach(
        each -> each.fit().anchors().forEach(anchor -> anchors.putIfAbsent(anchor.name(), anchor)));
    for (SingleNodeUse anchor : anchors.values()) {
      List<Bounds.Alike> users =
          Lists.filter(
              pods,
              each -> Lists.any(each.fit().anchors(), own -> own.name().equals(anchor.name())));
      Breach breach = breachAmong(users, Regions.of(nodes.names(), nodes)).orElse(null);
      if (breach != null) {
        return Optional.of(
            misfit(
                anchor.reason(),
                anchor.at().path(),
                "%s on one node, since its pods share %s; the best node can hold %s."
                    .formatted(
                        needs(breach.bound()),
                        anchor.name(),
                        breach.bound().holds().apply(breach.best())),
                anchor.fix(),
                anchor.certain()));
      }
    }
    return Optional.empty();
  }

  /**
   * Pods of another workload may match an affinity term too, and open more domains. So this is
   * never certain.
   */
  private Optional<Misfit> besideEachOther() {
    for (Bounds.Alike seeker : pods) {
      for (Field term : seeker.fit().terms().affinity()) {
        Predicate<Bounds.Alike> seeks =
            each -> Lists.any(each.fit().terms().affinity(), own -> own.node().equals(term.node()));
        List<Bounds.Alike> sought =
            Lists.filter(pods, each -> seeker.fit().terms().selects(term, each.fit().terms()));
        boolean confines =
            !sought.isEmpty()
                && (Lists.all(sought, seeks) || Lists.sum(sought, Bounds.Alike::available) == 1);
        String key = term.get("topologyKey").text();
        Breach breach =
            confines
                ? breachAmong(
                        Lists.filter(pods, seeks.or(sought::contains)),
                        Regions.of(nodes.label(key), nodes))
                    .orElse(null)
                : null;
        if (breach != null) {
          return Optional.of(
              misfit(
                  Misfit.Reason.NO_DOMAIN,
                  term.path(),
                  inBestDomain(breach, key),
                  "Run fewer or smaller pods, or make the pod affinity a preference.",
                  false));
        }
      }
    }
    return Optional.empty();
  }

  /** For some of the pods, which must make up whatever the others cannot. */
  private Optional<Breach> breachAmong(List<Bounds.Alike> some, Regions regions) {
    long ofOthers =
        Lists.sum(pods, Bounds.Alike::available) - Lists.sum(some, Bounds.Alike::available);
    long own = Math.max(Lists.sum(some, Bounds.Alike::needed), minimum - ofOthers);
    return own < 2 ? Optional.empty() : breach(some, own, regions, 1);
  }

  /** The first bound after which fewer regions are left than are wanted. */
  private Optional<Breach> breach(
      List<Bounds.Alike> some, long minimum, Regions regions, long wanted) {
    BitSet left = new BitSet();
    left.set(0, regions.count());
    List<Breach> found = new ArrayList<>(1);
    Bounds.test(
        some,
        minimum,
        nodes,
        regions,
        bound -> {
          long best = 0;
          for (int region = left.nextSetBit(0); region >= 0; region = left.nextSetBit(region + 1)) {
            long holds = bound.byRegion().applyAsLong(region);
            best = Math.max(best, holds);
            left.set(region, holds >= bound.needed());
          }
          if (left.cardinality() < wanted) {
            found.add(new Breach(bound, best, left.cardinality()));
          }
          return found.isEmpty();
        });
    return found.stream().findFirst();
  }

  private String needs(Bounds.Bound bound) {
    List<String> roles =
        Lists.map(
            Lists.filter(
                need.parts(),
                part ->
                    Lists.any(
                        bound.of(),
                        each ->
                            each.fit()
                                .set()
                                .template()
                                .node()
                                .equals(part.set().template().node()))),
            part -> part.set().role());
    boolean ofSome = bound.of().size() < Lists.filter(pods, each -> each.needed() > 0).size();
    return "%s needs %s%s"
        .formatted(
            need.title(), bound.needs().get(), ofSome ? " for " + String.join(" and ", roles) : "");
  }

  private Misfit misfit(
      Misfit.Reason reason, FieldPath at, String message, String fix, boolean certain) {
    return new Misfit(
        reason,
        at,
        message + need.tie().consequence(),
        fix,
        certain && need.tie() == Need.Tie.GANG,
        need.tie());
  }
}
