package io.podmuster.watchdog;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.CachedView;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.Informer;
import io.podmuster.cluster.LeaderTask;
import io.podmuster.cluster.WorkQueue;
import io.podmuster.json.Field;
import io.podmuster.judge.RecordingView.Read;
import io.podmuster.judge.Waiting;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import io.podmuster.settings.Settings;
import io.podmuster.status.Census;
import io.podmuster.status.StuckWorkload;
import io.podmuster.why.Lineage;
import io.podmuster.why.Survey;
import io.podmuster.why.Suspicion;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Reports what {@code podmuster status} would, as Events and metrics. It reads only the caches, and
 * changes no workload.
 */
public final class GangReporter implements LeaderTask {
  private static final Duration TICK = Duration.ofSeconds(1);

  /** In one namespace, so that no tenant holds up the reports on the others for long. */
  private static final int MOST_EXPLAINED = 1000;

  private static final Logger LOG = Logger.getLogger(GangReporter.class);

  private final Registry registry;
  private final CachedView view;
  private final Informer pods;
  private final Map<Kind, Informer> informers = new HashMap<>();
  private final Events events;
  private final Supplier<Settings> settings;
  private final MeterRegistry meters;
  private final Clock clock;

  public GangReporter(
      Caches caches,
      CachedView view,
      Events events,
      Supplier<Settings> settings,
      MeterRegistry meters,
      Clock clock) {
    this.registry = caches.registry();
    this.view = view;
    this.pods = caches.of(Caches.GROUP_PODS);
    this.events = events;
    this.settings = settings;
    this.meters = meters;
    this.clock = clock;
    registry.judged().stream()
        .filter(kind -> kind.namespaced() && !kind.equals(Kinds.POD))
        .forEach(kind -> informers.put(kind, caches.of(kind)));
  }

  @Override
  public AutoCloseable lead() {
    Term term = new Term();
    term.start();
    return term;
  }

  /** What is known of one namespace. */
  private final class Tenant {
    private final GangPods gangPods;
    private final LargeRelease release = new LargeRelease();
    private final Set<Read> waiting = new HashSet<>();
    private final StuckEvents told = new StuckEvents(events::record);

    Tenant(NodeUse nodeUse) {
      gangPods = new GangPods(registry, nodeUse);
    }
  }

  /** One spell of leadership. The watches only leave notes, and one thread does all else. */
  private final class Term implements AutoCloseable {
    private final WorkQueue<String> thread = new WorkQueue<>("status", 1, namespace -> {});
    private final Queue<Runnable> notes = new ConcurrentLinkedQueue<>();
    private final List<Informer.Subscription> subscriptions = new ArrayList<>();
    private final StuckMetrics metrics = new StuckMetrics(meters);
    private final NodeUse nodeUse = new NodeUse();
    private final Map<String, Tenant> tenants = new HashMap<>();
    private final ReportSchedule schedule = new ReportSchedule();

    void start() {
      subscriptions.add(
          pods.subscribe(
              new Informer.Listener() {
                @Override
                public void changed(Field before, Field after) {
                  String namespace = Meta.namespace(after.or(before));
                  if (!pods.hasDropped(namespace)) {
                    notes.add(() -> touch(namespace).gangPods.replace(before, after));
                    if (LargeRelease.isLift(before, after)) {
                      notes.add(() -> touch(namespace).release.lifted(clock.instant()));
                    }
                  }
                }

                @Override
                public void dropped(String namespace) {
                  notes.add(() -> touch(namespace).gangPods.clear());
                }
              }));
      informers.forEach(
          (kind, informer) -> {
            if (registry.definitionOf(kind).purpose() == WorkloadKind.Purpose.RUNS_PODS) {
              subscriptions.add(
                  informer.subscribe((before, after) -> noteWorkload(kind, before, after)));
            }
          });
      thread.every(TICK, this::tick);
    }

    private void noteWorkload(Kind kind, Field before, Field after) {
      Field object = after.or(before);
      Read key = new Read(kind, Meta.namespace(object), Meta.name(object));
      if (Waiting.isWaitingWorkload(registry, kind, after)) {
        notes.add(() -> touch(key.namespace()).waiting.add(key));
      } else if (Waiting.isWaitingWorkload(registry, kind, before)) {
        notes.add(() -> touch(key.namespace()).waiting.remove(key));
      }
    }

    private Tenant touch(String namespace) {
      schedule.changed(namespace, clock.instant());
      return tenants.computeIfAbsent(namespace, unused -> new Tenant(nodeUse));
    }

    private void tick() {
      for (Runnable note = notes.poll(); note != null; note = notes.poll()) {
        note.run();
      }
      Instant now = clock.instant();
      if (!pods.isSynced()
          || informers.values().stream()
              .anyMatch(informer -> informer.state() == Informer.State.STARTING)) {
        return;
      }
      List<String> ready = Lists.filter(schedule.ready(now), each -> !isReleasing(each, now));
      for (String namespace : ready) {
        reportInTurn(namespace);
        // The notes must not pile up.
        if (clock.instant().isAfter(now.plus(TICK))) {
          break;
        }
      }
    }

    private boolean isReleasing(String namespace, Instant now) {
      Tenant tenant = tenants.get(namespace);
      return tenant != null && tenant.release.isUnderWay(now);
    }

    private void reportInTurn(String namespace) {
      Tenant tenant = touch(namespace);
      Instant start = clock.instant();
      boolean again = true;
      try {
        again = report(namespace, tenant);
      } catch (RuntimeException e) {
        LOG.errorf(e, "Cannot report on the gangs of namespace %s", namespace);
      }
      schedule.reported(namespace, start, clock.instant(), again);
      if (!again && tenant.gangPods.isEmpty() && tenant.waiting.isEmpty()) {
        tenants.remove(namespace);
      }
    }

    /** Says whether anything is stuck. */
    private boolean report(String namespace, Tenant tenant) {
      Settings current = settings.get();
      if (pods.hasDropped(namespace) || current.server().leavesAlone(namespace)) {
        metrics.replace(namespace, List.of(), 0);
        return false;
      }
      Instant now = clock.instant();
      Context cached = new Context(registry, current, view);
      Survey ofAll = Survey.ofCaches(cached, now);
      Set<String> topUids = new HashSet<>();
      List<Read> gangs = new ArrayList<>();
      for (Read key : List.copyOf(tenant.waiting)) {
        Field workload = find(key).orElse(Field.ABSENT);
        if (Suspicion.isWaitingForGang(workload, ofAll)) {
          gangs.add(key);
          topUids.add(Meta.uid(Lineage.topOf(workload, cached)));
        } else if (workload.isAbsent()) {
          tenant.waiting.remove(key);
        }
      }
      ClusterView suspects =
          new SuspectsView(view, informers, tenant.gangPods.ofSuspects(topUids, cached), nodeUse);
      Census census =
          Census.take(
              Survey.ofCaches(cached.with(suspects), now),
              namespace,
              gangs.stream().flatMap(key -> find(key).stream()),
              explained ->
                  explained == 0
                      || (explained < MOST_EXPLAINED
                          && clock.instant().isBefore(now.plus(ReportSchedule.LONGEST_REPORT))));
      List<StuckWorkload> stuck = census.stuck();
      metrics.replace(namespace, stuck, census.unexamined());
      tenant.told.tell(stuck, now);
      return !stuck.isEmpty() || census.unexamined() > 0;
    }

    private Optional<Field> find(Read key) {
      return view.get(key.kind(), key.namespace(), key.name()).found();
    }

    @Override
    public void close() {
      subscriptions.forEach(Informer.Subscription::close);
      thread.close();
      metrics.close();
    }
  }
}
