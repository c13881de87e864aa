package io.podmuster.offload;

import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.Informer;
import io.podmuster.cluster.LeaderTask;
import io.podmuster.cluster.WorkQueue;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Sends offloaded groups to their sites and reports for their pods. It does nothing while no
 * endpoint is configured.
 */
public final class OffloadController implements LeaderTask {
  private final Cluster cluster;
  private final GroupMemory groupMemory = new GroupMemory();
  private final Informer pods;
  private final JobRecords records;
  private final OffloadStore store;
  private final Supplier<Settings> settings;
  private final Clock clock;
  private final MeterRegistry meters;
  private final Map<String, Site> sites = new ConcurrentHashMap<>();

  public OffloadController(
      Cluster cluster,
      Caches caches,
      ClusterView cached,
      Events events,
      Supplier<Settings> settings,
      Clock clock,
      MeterRegistry meters) {
    this.cluster = cluster;
    this.pods = caches.of(Caches.GROUP_PODS);
    this.records = new JobRecords(cluster, settings.get().server().namespace());
    this.store = new ClusterStore(caches.registry(), cluster, records, cached, events, settings);
    this.settings = settings;
    this.clock = clock;
    this.meters = meters;
  }

  @Override
  public AutoCloseable lead() {
    return new Term();
  }

  private Site site(String endpoint) {
    return sites.computeIfAbsent(endpoint, name -> new InterLink(name, settings, meters));
  }

  /** One spell as leader. */
  private final class Term implements AutoCloseable {
    private final Map<String, EndpointWorker> workers = new ConcurrentHashMap<>();
    private final WorkQueue<String> timer = new WorkQueue<>("offload-settings", 1, unused -> {});
    private final Informer.Subscription subscription;
    private boolean closed;

    Term() {
      subscription = pods.subscribe((before, after) -> wake(after.or(before)));
      timer.every(Duration.ofSeconds(1), this::followSettings);
    }

    private void wake(Field pod) {
      Field endpoint = pod.label(Keys.OFFLOAD);
      if (endpoint.isPresent()) {
        Optional.ofNullable(workers.getOrDefault(endpoint.text(), workers.get("")))
            .ifPresent(worker -> worker.add(OffloadGroupKey.of(pod)));
      }
    }

    private synchronized void followSettings() {
      Set<String> wanted = new HashSet<>(settings.get().offload().endpoints().keySet());
      if (!wanted.isEmpty()) {
        wanted.add("");
      }
      if (closed || wanted.equals(workers.keySet())) {
        return;
      }
      Set<String> stale = new HashSet<>(workers.keySet());
      stale.removeAll(wanted);
      stale.forEach(name -> Objects.requireNonNull(workers.remove(name)).close());
      wanted.forEach(
          name ->
              workers.computeIfAbsent(
                  name,
                  unused ->
                      new EndpointWorker(
                          name,
                          store,
                          new GroupScanner(name, cluster, records, pods),
                          OffloadController.this::site,
                          groupMemory,
                          settings,
                          clock)));
      pods.all().forEach(this::wake);
    }

    @Override
    public void close() {
      subscription.close();
      timer.close();
      synchronized (this) {
        closed = true;
        workers.values().forEach(EndpointWorker::close);
      }
    }
  }
}
