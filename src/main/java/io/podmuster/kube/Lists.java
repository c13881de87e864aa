package io.podmuster.kube;

import io.podmuster.json.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Single steps over a list, for code that every review runs. Its lists hold one or two items, and
 * setting up streams for them took a sixth of a validation.
 */
public final class Lists {
  private Lists() {}

  public static <T, R> List<R> map(List<T> items, Function<T, R> function) {
    Work.spend(items.size());
    List<R> results = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      results.add(function.apply(items.get(i)));
    }
    return results;
  }

  public static <T> List<T> filter(List<T> items, Predicate<T> wanted) {
    Work.spend(items.size());
    List<T> kept = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      if (wanted.test(items.get(i))) {
        kept.add(items.get(i));
      }
    }
    return kept;
  }

  public static <T> Optional<T> first(List<T> items, Predicate<T> wanted) {
    for (int i = 0; i < items.size(); i++) {
      Work.spend(1);
      if (wanted.test(items.get(i))) {
        return Optional.of(items.get(i));
      }
    }
    return Optional.empty();
  }

  public static <T> boolean any(List<T> items, Predicate<T> wanted) {
    return first(items, wanted).isPresent();
  }

  public static <T> boolean all(List<T> items, Predicate<T> wanted) {
    return !any(items, wanted.negate());
  }

  public static <T> long sum(List<T> items, ToLongFunction<T> amount) {
    Work.spend(items.size());
    long sum = 0;
    for (int i = 0; i < items.size(); i++) {
      sum += amount.applyAsLong(items.get(i));
    }
    return sum;
  }

  public static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first.size() + second.size());
    all.addAll(first);
    all.addAll(second);
    return all;
  }
}
