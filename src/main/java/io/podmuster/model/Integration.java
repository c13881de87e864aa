package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Overview;
import io.podmuster.settings.Settings;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All that one package knows of one project, as a list of contributions. The {@link Registry} hands
 * each to the code that asks for its type.
 */
public final class Integration {
  public static final Integration NONE = new Integration(List.of());

  /**
   * A kind that rules or controllers look up.
   *
   * @param cached false if the server never keeps it, so that only commands and fresh reads see it
   */
  public record Consulted(Kind kind, boolean cached) implements Contribution {}

  /** A kind of which the server keeps one object, and may read no other. */
  public record ConsultedObject(Kind kind, String namespace, String name) implements Contribution {}

  /** A kind that rules see only as a whole. */
  public record Surveyed(Overview<?> overview) implements Contribution {}

  /**
   * A kind that most clusters or files lack. Rules have their say without it, so no report calls it
   * missing.
   */
  public record Dispensable(Kind kind) implements Contribution {}

  /**
   * The end of the name of the project's webhook for pods, which leaves their requests, selectors
   * and tolerations alone.
   */
  public record HarmlessWebhook(String nameEnd) implements Contribution {}

  /**
   * Marks the label and annotation keys that make an object of Kubernetes' own kinds a {@link
   * Concern}.
   *
   * @param anywhere whether the text may stand anywhere in a key, so that subdomains count too
   */
  public record KeyMark(String text, boolean anywhere) implements Contribution {
    boolean isIn(String key) {
      return anywhere ? key.contains(text) : key.startsWith(text);
    }
  }

  /** A scheduling gate, with a clause that says who lifts it, and when. */
  public record Gate(String name, String lifted) implements Contribution {}

  /** Tells the pods that have their workload's labels without being members. */
  public record Helpers(Predicate<Field> pods) implements Contribution {}

  /**
   * Tells the Jobs, Deployments and StatefulSets that are a part of a workload, where their
   * templates do not show it.
   */
  public record Parts(Predicate<Field> objects) implements Contribution {}

  /** Tells the pods whose scheduler names their group only after they have been created. */
  public record GroupedLater(BiPredicate<Field, Settings> pods) implements Contribution {}

  /** A label whose pods are stamped even without a label of Podmuster's. */
  public record StampedLabel(String key) implements Contribution {}

  /** Of several kinds with one name, the one that a report calls by that name alone. */
  public record PlainName(Kind kind) implements Contribution {}

  private final List<Contribution> contributions;

  private Integration(List<Contribution> contributions) {
    this.contributions = contributions;
  }

  public Integration with(Contribution... more) {
    return new Integration(Lists.concat(contributions, List.of(more)));
  }

  public static Integration of(Contribution... contributions) {
    return NONE.with(contributions);
  }

  public Integration consulting(Kind... kinds) {
    return with(
        Stream.of(kinds).map(kind -> new Consulted(kind, true)).toArray(Contribution[]::new));
  }

  /** Consults kinds that are {@link Dispensable}. */
  public Integration glancingAt(Kind... kinds) {
    return consulting(kinds)
        .with(Stream.of(kinds).map(Dispensable::new).toArray(Contribution[]::new));
  }

  public Integration and(Integration other) {
    return new Integration(Lists.concat(contributions, other.contributions));
  }

  public Integration withoutKinds(Predicate<WorkloadKind> dropped) {
    return new Integration(
        Lists.filter(
            contributions, each -> !(each instanceof WorkloadKind kind && dropped.test(kind))));
  }

  public Integration readingKeys(String... prefixes) {
    return with(
        Stream.of(prefixes).map(prefix -> new KeyMark(prefix, false)).toArray(Contribution[]::new));
  }

  List<Contribution> contributions() {
    return contributions;
  }
}
