package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.text.Plural;
import io.podmuster.text.Printable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Why a workload's pods are not running.
 *
 * @param tree from the workload to its queue, groups, pods, findings and Events
 * @param conclusion one sentence
 * @param never whether waiting will not help
 */
public record Diagnosis(String tree, String conclusion, boolean never) {
  /**
   * @param object of one of {@link KindNames#explained}
   * @param unread why each resource could not be read, asked for once the reading is done
   */
  public static Diagnosis of(
      Field object, Context context, Instant now, Supplier<Map<String, String>> unread) {
    WorkloadState snapshot = WorkloadState.take(object, context);
    List<Cause> causes = new ArrayList<>();
    List<Branch> findings = FindingSection.describe(snapshot, causes);
    List<Branch> branches = new ArrayList<>(QueueSection.describe(snapshot, causes));
    branches.addAll(GroupSection.describe(snapshot, causes));
    branches.addAll(NodeSection.describe(snapshot, causes));
    branches.addAll(findings);
    branches.addAll(EventSection.describe(snapshot, now));
    Progress.explain(snapshot, causes);
    List<Branch> failures =
        unread.get().entrySet().stream()
            .map(each -> Branch.leaf(each.getKey() + ": " + Texts.quote(each.getValue())))
            .toList();
    if (!failures.isEmpty()) {
      branches.add(new Branch("Could not read", failures));
    }
    Cause cause = Collections.min(causes, Comparator.comparing(Cause::stage));
    boolean partial =
        !failures.isEmpty()
            && !cause.isNever()
            && cause.stage() != Cause.Stage.SETTLED
            && cause.stage() != Cause.Stage.UNKNOWN;
    String sentence =
        partial
            ? cause.sentence().replaceFirst(":", ", as far as could be read:")
            : cause.sentence();
    StringBuilder tree = new StringBuilder();
    new Branch(heading(snapshot), branches).print(tree, "", "");
    return new Diagnosis(tree.toString(), Printable.flattened(sentence), cause.isNever());
  }

  private static String heading(WorkloadState snapshot) {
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
    return object.get("kind").text()
        + " "
        + snapshot.namespace()
        + "/"
        + Meta.name(object)
        + owner
        + pods;
  }
}
