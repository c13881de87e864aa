package io.podmuster.why;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.text.Plural;
import io.podmuster.text.Printable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Why a workload's pods are not running. */
public final class Diagnosis {
  private final WorkloadState snapshot;
  private final List<Branch> sections = new ArrayList<>();
  private final Cause cause;

  private Diagnosis(WorkloadState snapshot) {
    this.snapshot = snapshot;
    // Of two causes of one stage, the earlier one is the answer.
    List<Cause> causes = new ArrayList<>();
    FindingSection.explain(snapshot, causes);
    sections.addAll(QueueSection.describe(snapshot, causes));
    sections.addAll(QuotaSection.describe(snapshot, causes));
    CreationFailures.explain(snapshot, causes);
    sections.addAll(GroupSection.describe(snapshot, causes));
    sections.addAll(NodeSection.describe(snapshot, causes));
    Progress.explain(snapshot, causes);
    Cause first = Collections.min(causes, Comparator.comparing(Cause::stage));
    this.cause =
        Ungrouped.byMistake(snapshot)
            .filter(unused -> first.stage() != Cause.Stage.ENDING)
            .map(pod -> pod.addTo(first))
            .orElse(first);
  }

  /** For an object of one of {@link KindNames#explained}. */
  public static Diagnosis of(Field object, Survey survey) {
    return new Diagnosis(WorkloadState.take(object, survey));
  }

  /**
   * The same for a caller that explains nothing else.
   *
   * @param unread why each resource could not be read, asked for once the reading is done
   */
  public static Diagnosis of(
      Field object, Context context, Instant now, Supplier<Map<String, String>> unread) {
    return of(object, Survey.of(context, now, unread));
  }

  /** Whether waiting will not help. */
  public boolean never() {
    return cause.isNever();
  }

  public CauseCode cause() {
    return cause.code();
  }

  /** The opening of the conclusion, as one word. */
  public String verdict() {
    return cause.stage().opening().toLowerCase(Locale.ROOT).replace("'", "").replace(' ', '-');
  }

  /** One sentence. */
  public String conclusion() {
    boolean partial =
        !unread().isEmpty()
            && !cause.isNever()
            && !cause.isSettled()
            && cause.stage() != Cause.Stage.UNKNOWN;
    return Printable.flattened(
        "%s%s: %s; %s."
            .formatted(
                cause.stage().opening(),
                partial ? ", as far as could be read" : "",
                cause.what(),
                cause.action()));
  }

  public List<StuckGang> stuckGangs() {
    return StuckGangs.of(snapshot, cause);
  }

  /** The pods that this speaks for. */
  public List<Field> pods() {
    return snapshot.family().pods();
  }

  /** From the workload to its queue, groups, pods, findings and Events. */
  public String tree() {
    StringBuilder text = new StringBuilder();
    root().print(text, "", "");
    return text.toString();
  }

  /** As docs/why.md describes it. */
  public ObjectNode toJson() {
    // Drawing the tree may find more that cannot be read.
    ObjectNode tree = root().toJson();
    ObjectNode json = identityOf(snapshot.family().object());
    json.put("verdict", verdict())
        .put("never", never())
        .put("cause", cause().toString())
        .put("conclusion", conclusion());
    json.set("top", identityOf(snapshot.family().top()));
    if (snapshot.podsAreKnown()) {
      json.putObject("pods")
          .put("expected", Math.max(snapshot.expectedPods(), snapshot.livePods()))
          .put("existing", snapshot.livePods())
          .put("running", snapshot.pods(PodState.RUNNING));
    }
    json.putArray("gangs").addAll(Lists.map(stuckGangs(), StuckGang::toJson));
    ObjectNode failures = json.putObject("unread");
    unread().forEach((resource, why) -> failures.put(resource, Printable.flattened(why)));
    return json.set("tree", tree);
  }

  public static ObjectNode identityOf(Field object) {
    return Json.object()
        .put("apiVersion", object.get("apiVersion").text())
        .put("kind", object.get("kind").text())
        .put("namespace", Meta.namespace(object))
        .put("name", Printable.flattened(Meta.name(object)));
  }

  private Map<String, String> unread() {
    return snapshot.around().survey().unread();
  }

  private Branch root() {
    List<Branch> branches = new ArrayList<>(sections);
    branches.addAll(FindingSection.describe(snapshot));
    branches.addAll(EventSection.describe(snapshot, snapshot.around().survey().now()));
    List<Branch> failures =
        unread().entrySet().stream()
            .map(each -> Branch.leaf(each.getKey() + ": " + Texts.quote(each.getValue())))
            .toList();
    if (!failures.isEmpty()) {
      branches.add(new Branch("Could not read", failures));
    }
    return new Branch(heading(), branches);
  }

  private String heading() {
    Family family = snapshot.family();
    Field object = family.object();
    String owner =
        family.lineage().size() > 1
            ? ", of " + Texts.title(family.lineage().get(family.lineage().size() - 1))
            : "";
    String pods =
        snapshot.podsAreKnown()
            ? ": %d of %s running"
                .formatted(
                    snapshot.pods(PodState.RUNNING),
                    Plural.of(Math.max(snapshot.expectedPods(), snapshot.livePods()), "pod"))
            : "";
    return "%s %s/%s%s%s"
        .formatted(object.get("kind").text(), snapshot.namespace(), Meta.name(object), owner, pods);
  }
}
