package io.podmuster.watchdog;

import io.micrometer.core.instrument.Counter;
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
import io.podmuster.judge.RecordingView;
import io.podmuster.judge.RecordingView.Read;
import io.podmuster.judge.Waiting;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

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

  private final Registry registry;
  private final Cluster cluster;
  private final CachedView view;
  private final Events events;
  private final Supplier<Settings> settings;
  private final MeterRegistry meters;

  public Watchdog(
      Registry registry,
      Cluster cluster,
      CachedView view,
      Events events,
      Supplier<Settings> settings,
      MeterRegistry meters) {
    this.registry = registry;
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
    private final Counter judgements =
        Counter.builder("podmuster.watchdog.judgements")
            .description("Times that the leader has judged a waiting workload")
            .register(meters);
    private final OpenFindings open = new OpenFindings(meters);
    private final List<Informer.Subscription> subscriptions = new ArrayList<>();

    private final FullPodCache wholePods = new FullPodCache(cluster);

    /** Kept apart, since finding them in the caches would mean unpacking every object. */
    private final Set<Read> waiting = ConcurrentHashMap.newKeySet();

    /** What has changed since the last tick. Many pods of one namespace share their readers. */
    private final Set<Read> changed = ConcurrentHashMap.newKeySet();

    private volatile boolean judgeAllSoon;
    private Settings judgedUnder = settings.get();

    void start() {
      for (Informer informer : view.informers()) {
        subscriptions.add(informer.subscribe(listener(informer)));
      }
      subscriptions.add(view.subscribeToOverviews(kind -> changed.add(new Read(kind, "", ""))));
      queue.every(SWEEP, () -> judgeAllSoon = true);
      queue.every(SETTLE, this::tick);
    }

    private Informer.Listener listener(Informer informer) {
      Kind kind = informer.selection().kind();
      return new Informer.Listener() {
        @Override
        public void changed(Field before, Field after) {
          Field object = after.or(before);
          Read key = new Read(kind, Meta.namespace(object), Meta.name(object));
          boolean is =
              Waiting.isWaitingWorkload(registry, kind, after)
                  && !informer.hasDropped(key.namespace());
          boolean startsOrEnds = is ? waiting.add(key) : waiting.remove(key);
          boolean mattersToRules = RelevantChanges.matterToRules(before, after);
          if (startsOrEnds || (is && mattersToRules)) {
            schedule(key);
          }
          if (mattersToRules) {
            Stream.of(key, new Read(kind, key.namespace(), ""))
                .filter(dependencies::isRead)
                .forEach(changed::add);
          }
        }

        @Override
        public void stateChanged() {
          judgeAllSoon = true;
        }

        @Override
        public void dropped(String namespace) {
          List<Read> unknown =
              waiting.stream()
                  .filter(key -> key.kind().equals(kind) && key.namespace().equals(namespace))
                  .filter(key -> view.get(kind, namespace, key.name()).found().isEmpty())
                  .toList();
          unknown.forEach(waiting::remove);
          unknown.forEach(Term.this::schedule);
          judgeAllSoon = true;
        }
      };
    }

    private void tick() {
      Settings current = settings.get();
      if (judgeAllSoon || !current.equals(judgedUnder)) {
        judgeAllSoon = false;
        judgedUnder = current;
        waiting.forEach(queue::add);
      }
      for (Read read : List.copyOf(changed)) {
        changed.remove(read);
        dependencies.readersOf(read).forEach(this::schedule);
      }
      open.publish();
    }

    private void schedule(Read key) {
      queue.addAfter(key, SETTLE);
    }

    private void judge(Read key) {
      judgements.increment();
      RecordingView recording = new RecordingView(view);
      Field object =
          view.get(key.kind(), key.namespace(), key.name())
              .found()
              .filter(cached -> isWatched(key.kind(), cached) && isTop(cached, recording))
              .flatMap(
                  cached ->
                      key.kind().equals(Kinds.POD)
                          ? wholePods.of(key, cached)
                          : Optional.of(cached))
              .orElse(Field.ABSENT);
      List<Finding> findings = List.of();
      if (object.isPresent()) {
        findings =
            new Judge(new Context(registry, settings.get(), recording))
                .judgeUnreviewed(key.kind(), object, key.namespace())
                .findings();
      } else {
        wholePods.forget(key);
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
              finding -> {
                String line = FindingTexts.line(finding);
                if (!events.record(object, Events.Type.WARNING, "Finding", line)) {
                  queue.addAfter(key, Events.RETRY);
                }
              });
    }

    @Override
    public void close() {
      subscriptions.forEach(Informer.Subscription::close);
      queue.close();
      open.close();
    }
  }

  private boolean isWatched(Kind kind, Field object) {
    return Waiting.isWaitingWorkload(registry, kind, object)
        && !settings.get().server().leavesAlone(Meta.namespace(object));
  }

  /** A child is spoken for by its owner, but only by one that exists. */
  private boolean isTop(Field object, ClusterView view) {
    if (!registry.isChildOfJudged(object)) {
      return true;
    }
    Field reference = Meta.controller(object);
    Kind kind = registry.kindOf(reference).orElse(Kinds.REPLICA_SET);
    Lookup owner = view.get(kind, Meta.namespace(object), reference.get("name").text());
    return owner.isAbsent()
        || view.serves(kind) == ClusterView.Served.NO
        || owner.found().filter(found -> !reference.get("uid").is(Meta.uid(found))).isPresent();
  }
}
