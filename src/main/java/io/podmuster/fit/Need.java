package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Pods that must have nodes at the same time.
 *
 * @param title what to call them at the start of a sentence
 * @param at the field that decides how many they are
 * @param minimum at least the sum of what the parts need; any pods may make up the rest
 * @param within a domain that holds them all
 */
public record Need(
    String title, FieldPath at, Tie tie, List<Part> parts, long minimum, Optional<Within> within) {
  /** Why the pods must run together, the strongest reason first. */
  public enum Tie {
    /** The scheduler binds all of them or none. One pod counts as a gang. */
    GANG(""),
    /** They are the ranks of one program. */
    PEERS(" Those that start will wait for the rest."),
    /** None of them ends, so none makes room for another. */
    SERVICE(" The rest will stay Pending."),
    /** They may as well run in turns. */
    BATCH(" If they wait for each other, none will finish.");

    private final String consequence;

    Tie(String consequence) {
      this.consequence = consequence;
    }

    /** A sentence to append, with a space before it. */
    public String consequence() {
      return consequence;
    }
  }

  /**
   * @param available how many of the set's pods there are to choose from
   */
  public record Part(PodSet set, long needed, long available) {}

  /**
   * @param key the field whose value is a node label's key
   * @param domains how many domains must each hold such pods
   */
  public record Within(Field key, long domains) {}

  public Need {
    parts = List.copyOf(parts);
  }

  /** All of the parts' needed pods, and no others. */
  public static Need of(String title, Tie tie, List<Part> parts) {
    Part largest = parts.stream().max(Comparator.comparingLong(Part::needed)).orElseThrow();
    PodSet set = largest.set();
    boolean byReplicas = largest.needed() > set.count().value();
    return new Need(
        title,
        (byReplicas ? set.replicas() : set.count()).at(),
        tie,
        parts,
        Lists.sum(parts, Part::needed),
        Optional.empty());
  }

  public Need withMinimum(long pods) {
    return new Need(title, at, tie, parts, Math.max(minimum, pods), within);
  }

  /** For a need of one part. */
  public Need atMost(long pods) {
    return new Need(
        title,
        at,
        tie,
        Lists.map(
            parts, part -> new Part(part.set(), Math.min(pods, part.needed()), part.available())),
        Math.min(pods, minimum),
        within);
  }

  public Need within(Field key, long domains) {
    return new Need(title, at, tie, parts, minimum, Optional.of(new Within(key, domains)));
  }

  /** The least that the pods use together, where each of a set uses so much. */
  public Resources least(Function<PodSet, Resources> each) {
    Resources sum = Resources.NONE;
    Resources cheapest = null;
    for (Part part : parts) {
      Resources own = each.apply(part.set());
      sum = sum.plus(own.times(part.needed()));
      if (part.available() > part.needed()) {
        cheapest = cheapest == null ? own : cheapest.common(own);
      }
    }
    return cheapest == null
        ? sum
        : sum.plus(cheapest.times(minimum - Lists.sum(parts, Part::needed)));
  }
}
