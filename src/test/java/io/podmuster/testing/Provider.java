package io.podmuster.testing;

import static io.podmuster.testing.Known.REGISTRY;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.GangScheduler;
import java.util.List;
import java.util.Locale;

/** The schedulers whose PodGroups Podmuster makes, as an enum for tables of cases. */
public enum Provider {
  KUBERNETES,
  VOLCANO,
  COSCHEDULING,
  KAI;

  public static List<Provider> namedBy(Field pod) {
    return Lists.map(REGISTRY.schedulers().namedBy(pod), Provider::of);
  }

  public static Provider of(GangScheduler scheduler) {
    return valueOf(scheduler.name().toUpperCase(Locale.ROOT));
  }

  public GangScheduler scheduler() {
    return Lists.first(REGISTRY.schedulers().providers(), each -> each.name().equals(toString()))
        .orElseThrow();
  }

  public Kind podGroupKind() {
    return scheduler().podGroupKind().orElseThrow();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
