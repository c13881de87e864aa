package io.podmuster.cli;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.LiveView;
import io.podmuster.cluster.Selection;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.judge.Coverage;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.report.JudgedObject;
import io.podmuster.report.RunOutcome;
import io.podmuster.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One pass over the live workloads, a kind at a time. It only reads. */
final class Audit {
  private static final int PROGRESS_STEP = 100;

  private record Child(Kind kind, Field object) {}

  private final Cluster cluster;
  private final Registry registry;
  private final Settings settings;
  private final LiveView view;
  private final Coverage coverage;
  private final RunOutcome outcome;
  private final ProgressLine progress;
  private final JudgedParents parents;
  private final List<Child> awaitingParent = new ArrayList<>();
  private int objectsRead;

  Audit(Cluster cluster, Context context, RunOutcome outcome, ProgressLine progress) {
    this.cluster = cluster;
    this.registry = context.registry();
    this.settings = context.settings();
    this.parents = new JudgedParents(registry);
    this.view = new LiveView(cluster);
    this.coverage = new Coverage(context.with(view), null);
    this.outcome = outcome;
    this.progress = progress;
  }

  /** An empty namespace means all of them, and the cluster-scoped kinds too. */
  void run(String namespace) {
    for (Kind kind : parentsFirst()) {
      if (kind.namespaced() || namespace.isEmpty()) {
        read(kind, namespace);
      }
    }
    for (Child child : awaitingParent) {
      if (parents.standFor(child.object)) {
        outcome.skip(JudgedParents.CHILDREN, 1);
      } else {
        judge(child.kind, child.object);
      }
    }
    cluster.skipped().forEach((problem, resource) -> outcome.addUnread(resource, problem));
    if (objectsRead == 0
        && !namespace.isEmpty()
        && view.get(Kinds.NAMESPACE, "", namespace).isAbsent()) {
      throw new CommandException("there is no namespace \"" + namespace + "\"");
    }
    SkipReasons.noteForCluster(coverage, outcome, view);
  }

  /** In this order most children come after their owners, and so need not be kept in memory. */
  private List<Kind> parentsFirst() {
    List<Kind> last = List.of(Kinds.JOB, Kinds.STATEFUL_SET, Kinds.REPLICA_SET, Kinds.POD);
    return Stream.concat(
            registry.kinds().stream()
                .filter(kind -> registry.isJudged(kind, settings) && !last.contains(kind)),
            last.stream())
        .toList();
  }

  private void read(Kind kind, String namespace) {
    // Judging reads other objects, and must not keep a page of the list open meanwhile.
    List<Field> toJudge = new ArrayList<>();
    try {
      if (cluster.version(kind).isPresent()) {
        showProgress(kind);
        cluster.forEach(Selection.of(kind).in(namespace), object -> visit(kind, object, toJudge));
      }
    } catch (ApiException e) {
      // With no answer or no identity, every other kind would fail in the same way.
      if (objectsRead == 0 && (e.code() == 0 || e.code() == 401)) {
        throw e;
      }
      outcome.addUnread(kind.resource(), String.valueOf(e.getMessage()));
    }
    toJudge.forEach(object -> judge(kind, object));
  }

  private void visit(Kind kind, Field object, List<Field> toJudge) {
    if (++objectsRead % PROGRESS_STEP == 0) {
      showProgress(kind);
    }
    parents.add(object);
    if (!registry.isJudged(kind, settings)) {
      return;
    }
    if (parents.standFor(object)) {
      outcome.skip(JudgedParents.CHILDREN, 1);
    } else if (Meta.isTerminating(object) || registry.lifecycleOf(object).isFinished(object)) {
      outcome.skip("finished or being deleted", 1);
    } else if (registry.isChildOfJudged(object)) {
      awaitingParent.add(new Child(kind, Packed.pack(object)));
    } else if (Meta.controller(object).isPresent() && Pods.hasNode(object)) {
      outcome.skip("scheduled pods of other controllers", 1);
    } else {
      toJudge.add(Packed.pack(object));
    }
  }

  private void judge(Kind kind, Field packed) {
    Field object = Packed.unpack(packed);
    String namespace = Meta.namespace(object);
    outcome.add(
        JudgedObject.of(kind, object, namespace, coverage.judge(kind, object, namespace), null));
  }

  private void showProgress(Kind kind) {
    progress.show("Reading " + kind.resource() + " (" + objectsRead + " objects so far)");
  }
}
