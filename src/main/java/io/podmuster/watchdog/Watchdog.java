package io.podmuster.watchdog;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.admission.FindingTexts;
import io.podmuster.cluster.CachedView;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.Informer;
import io.podmuster.cluster.LeaderTask;
import io.podmuster.cluster.WorkQueue;
import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.judge.Owners;
import io.podmuster.judge.RecordingView;
import io.podmuster.judge.RecordingView.Read;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Lifecycle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Judges waiting workloads again whenever they, what they refer to, or the settings change. GitOps
 * tools hide admission warnings, and a queue can vanish later, so each finding becomes an Event.
 */
public final class Watchdog implements LeaderTask {
  /**
   * Tools apply a workload a moment before its queue, and a busy status is judged no oftener than
   * this.
   */
  private static final Duration SETTLE = Duration.ofSeconds(1);

  /** Well within the hour for which an Event is kept. */
  private static final Duration SWEEP = Duration.ofMinutes(15);

  private static final int MAX_EVENTS_PER_WORKLOAD = 20;

  private final Cluster cluster;
  private final CachedView view;
  private final Events events;
  private final Supplier<Settings> settings;
  private final MeterRegistry meters;

  public Watchdog(
      Cluster cluster,
      CachedView view,
      Events events,
      Supplier<Settings> settings,
      MeterRegistry meters) {
    this.cluster = cluster;
    this.view = view;
    this.events = events;
    this.settings = settings;
    this.meters = meters;
  }

  @Override
  public AutoCloseable lead() {
    Term term = new Term();
    term.start();
    return term;
  }

  /** All that is known during one spell of leadership. Only the queue's one thread judges. */
  private final class Term implements AutoCloseable {
    private final WorkQueue<Read> queue = new WorkQueue<>("watchdog", 1, this::judge);
    private final Dependencies dependencies = new Dependencies();
    private final OpenFindings open = new OpenFindings(meters);
    private final List<Informer.Subscription> subscriptions = new ArrayList<>();

    /** The cache keeps too little of a pod to judge it. */
    private final Map<Read, Field> wholePods = new HashMap<>();

    private Settings judgedUnder = settings.get();

    void start() {
      for (Informer informer : view.informers()) {
        subscriptions.add(informer.subscribe(listener(informer.selection().kind())));
      }
      queue.every(SWEEP, this::judgeAll);
      queue.every(SETTLE, this::tick);
    }

    private Informer.Listener listener(Kind kind) {
      return new Informer.Listener() {
        @Override
        public void changed(Field before, Field after) {
          Field object = after.or(before);
          Read key = new Read(kind, Meta.namespace(object), Meta.name(object));
          boolean mattersToRules = Changes.matterToRules(before, after);
          if (mattersToRules) {
            dependencies.readersOf(key).forEach(Term.this::schedule);
          }
          boolean was = isWatched(kind, before);
          boolean is = isWatched(kind, after);
          if (was != is || (is && mattersToRules)) {
            schedule(key);
          }
        }

        @Override
        public void stateChanged() {
          judgeAll();
        }
      };
    }

    private void tick() {
      Settings current = settings.get();
      if (!current.equals(judgedUnder)) {
        judgedUnder = current;
        judgeAll();
      }
      open.publish();
    }

    private void judgeAll() {
      for (Informer informer : view.informers()) {
        Kind kind = informer.selection().kind();
        informer.all().stream()
            .filter(object -> isWatched(kind, object))
            .forEach(object -> schedule(new Read(kind, Meta.namespace(object), Meta.name(object))));
      }
    }

    private void schedule(Read key) {
      queue.addAfter(key, SETTLE);
    }

    private void judge(Read key) {
      RecordingView recording = new RecordingView(view);
      Field object =
          view.get(key.kind(), key.namespace(), key.name())
              .found()
              .filter(cached -> isWatched(key.kind(), cached) && isTop(cached, recording))
              .flatMap(cached -> whole(key, cached))
              .orElse(Field.ABSENT);
      List<Finding> findings = List.of();
      if (object.isPresent()) {
        findings =
            new Judge(settings.get(), recording)
                .judgeUnreviewed(key.kind(), object, key.namespace())
                .findings();
      } else {
        wholePods.remove(key);
      }
      // What is read for the first time may have changed before it was entered here.
      if (dependencies.replace(key, recording.reads())) {
        schedule(key);
      }
      open.replace(key, findings);
      findings.stream()
          .filter(finding -> finding.severity() != Severity.AUDIT)
          .limit(MAX_EVENTS_PER_WORKLOAD)
          .forEach(
              finding ->
                  events.record(
                      object, Events.Type.WARNING, "Finding", FindingTexts.line(finding)));
    }

    private Optional<Field> whole(Read key, Field cached) {
      if (!key.kind().equals(Kinds.POD)) {
        return Optional.of(cached);
      }
      Field known = wholePods.get(key);
      if (known != null && Meta.resourceVersion(known).equals(Meta.resourceVersion(cached))) {
        return Optional.of(known);
      }
      Optional<Field> pod = cluster.get(Kinds.POD, key.namespace(), key.name());
      pod.ifPresent(found -> wholePods.put(key, found));
      return pod;
    }

    @Override
    public void close() {
      subscriptions.forEach(Informer.Subscription::close);
      queue.close();
      open.close();
    }
  }

  /** The cache drops the spec of a built-in workload that is none of Podmuster's business. */
  private boolean isWatched(Kind kind, Field object) {
    return Changes.runsPods(kind)
        && object.get("spec").isPresent()
        && !settings.get().server().leavesAlone(Meta.namespace(object))
        && !(kind.equals(Kinds.POD) && Owners.isChildOfJudged(object))
        && Lifecycle.isWaiting(kind, object);
  }

  /** A child is spoken for by its owner, but only by one that exists. */
  private static boolean isTop(Field object, ClusterView view) {
    if (!Owners.isChildOfJudged(object)) {
      return true;
    }
    Field reference = Meta.controller(object);
    Kind kind = Kinds.of(reference).orElse(Kinds.REPLICA_SET);
    Lookup owner = view.get(kind, Meta.namespace(object), reference.get("name").text());
    return owner.isAbsent()
        || view.serves(kind) == ClusterView.Served.NO
        || owner.found().filter(found -> !reference.get("uid").is(Meta.uid(found))).isPresent();
  }
}
