package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Registry;
import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.Rule;
import io.podmuster.rules.TooLarge;
import io.podmuster.settings.PolicySettings;
import io.podmuster.settings.PolicySettings.NamespacePolicy;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The settings' policy as it holds in one namespace. */
public final class Policy {
  private final Settings settings;
  private final Context context;
  private final String namespace;
  private final List<NamespacePolicy> matching = new ArrayList<>();

  /** Entries that select by label, where the namespace's labels cannot be read. */
  private final List<NamespacePolicy> undecided = new ArrayList<>();

  Policy(Context context, String namespace) {
    this.settings = context.settings();
    this.context = context;
    this.namespace = namespace;
    for (NamespacePolicy entry : settings.policy().namespaces()) {
      if (!PolicySettings.matchesAny(entry.names(), namespace)
          || PolicySettings.matchesAny(entry.except(), namespace)) {
        continue;
      }
      if (entry.labels().isEmpty()) {
        matching.add(entry);
        continue;
      }
      Optional<Field> object = context.cluster().get(Kinds.NAMESPACE, "", namespace).found();
      if (object.isEmpty()) {
        undecided.add(entry);
      } else if (Meta.labels(object.get()).entrySet().containsAll(entry.labels().entrySet())) {
        matching.add(entry);
      }
    }
  }

  /** The rule ids and patterns in the settings that name no rule of this release. */
  public static List<String> unknownRules(Registry registry, Settings settings) {
    Set<String> named = new TreeSet<>(settings.rules().keySet());
    named.addAll(settings.policy().exemptable());
    for (NamespacePolicy entry : settings.policy().namespaces()) {
      named.addAll(entry.rules().keySet());
      named.addAll(entry.exemptable());
    }
    for (Rule rule : Catalogue.of(registry).rules()) {
      spellings(rule.id()).forEach(named::remove);
    }
    spellings(TooLarge.ID).forEach(named::remove);
    return List.copyOf(named);
  }

  /** A rule's severity in the namespaces that have no policy of their own. */
  public static Severity clusterWide(Settings settings, Rule rule) {
    Severity severity = stated(settings.rules(), rule).orElse(rule.severity());
    return settings.policy().warnOnly() ? severity.atMost(Severity.WARN) : severity;
  }

  Severity severityOf(Rule rule) {
    Severity severity = stated(settings.rules(), rule).orElse(rule.severity());
    boolean warnOnly = settings.policy().warnOnly();
    for (NamespacePolicy entry : matching) {
      severity = stated(entry.rules(), rule).orElse(severity);
      warnOnly |= entry.warnOnly();
    }
    // Nothing is denied that an entry which may apply would let pass.
    for (NamespacePolicy entry : undecided) {
      warnOnly |=
          entry.warnOnly() || stated(entry.rules(), rule).orElse(Severity.DENY) != Severity.DENY;
    }
    return warnOnly ? severity.atMost(Severity.WARN) : severity;
  }

  /**
   * The severity for an object too large to judge: that of the strictest rule, or padding would get
   * an object past it. Only a setting that names the finding itself changes that.
   */
  Severity severityOfUnjudged() {
    Severity strictest =
        Catalogue.of(context.registry()).rules().stream()
            .map(this::severityOf)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Severity severity = settings.rules().getOrDefault(TooLarge.ID, strictest);
    for (NamespacePolicy entry : matching) {
      severity = entry.rules().getOrDefault(TooLarge.ID, severity);
    }
    for (NamespacePolicy entry : undecided) {
      if (entry.rules().getOrDefault(TooLarge.ID, Severity.DENY) != Severity.DENY) {
        severity = severity.atMost(Severity.WARN);
      }
    }
    return severity.atMost(strictest);
  }

  /**
   * Sets aside the findings from which the object or an owner exempts itself, and says why any such
   * wish fails. A false owner reference gains nothing that the annotation would not.
   */
  Judgement applyExemptions(Collection<Finding> findings, Field object) {
    if (findings.isEmpty()) {
      return Judgement.CLEAN;
    }
    List<Field> lineage = OwnerChain.above(object, namespace, context, kind -> true);
    List<Finding> enforced = new ArrayList<>();
    List<Exemption> exemptions = new ArrayList<>();
    for (Finding finding : findings) {
      Field wish =
          lineage.stream()
              .map(each -> each.annotation(Keys.EXEMPT_PREFIX + finding.rule()))
              .filter(Field::isPresent)
              .findFirst()
              .orElse(Field.ABSENT);
      if (wish.isAbsent()) {
        enforced.add(finding);
      } else if (!isExemptable(finding.rule())) {
        enforced.add(
            withNote(
                finding,
                "The exemption is ignored: the setting policy.exemptable does not list this rule."));
      } else if (!isReason(wish.text().strip())) {
        enforced.add(
            withNote(
                finding,
                "The exemption is ignored: the annotation's value must give the reason in words."));
      } else {
        exemptions.add(new Exemption(finding, wish.text().strip()));
      }
    }
    return new Judgement(enforced, exemptions);
  }

  private boolean isExemptable(String rule) {
    return Stream.concat(
            Stream.of(settings.policy().exemptable()),
            Stream.concat(matching.stream(), undecided.stream()).map(NamespacePolicy::exemptable))
        .anyMatch(listed -> !Collections.disjoint(listed, spellings(rule)));
  }

  private static boolean isReason(String text) {
    return !Set.of("", "true", "false", "yes", "no", "on", "off", "0", "1")
        .contains(text.toLowerCase(Locale.ROOT));
  }

  private static Finding withNote(Finding finding, String note) {
    return new Finding(
        finding.rule(),
        finding.severity(),
        finding.field(),
        finding.message(),
        finding.fix() + " " + note);
  }

  private static Optional<Severity> stated(Map<String, Severity> severities, Rule rule) {
    return severities.isEmpty()
        ? Optional.empty()
        : spellings(rule.id()).stream().map(severities::get).filter(Objects::nonNull).findFirst();
  }

  /** The ways to name a rule, the most exact first. */
  private static List<String> spellings(String id) {
    return List.of(id, id.substring(0, id.indexOf('.') + 1) + "*", "*");
  }
}
