package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.settings.LwsSettings;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Does what LWS's own pod webhook does, and changes nothing that it has done already. */
public final class LwsStamp implements Mutator {
  private final Supplier<RandomGenerator> random;

  /** Draws the keys of Hash leaders from {@code random}. */
  public LwsStamp(Supplier<RandomGenerator> random) {
    this.random = random;
  }

  @Override
  public boolean precedesGroup() {
    return true;
  }

  @Override
  public void mutate(Mutation mutation) {
    if (!mutation.isCreate() || mutation.object().label(LwsKeys.NAME).isAbsent()) {
      return;
    }
    LwsPod pod = new LwsPod(mutation.patch(), mutation.namespace());
    long size = pod.size();
    Optional<Field> stamped = LwsEnv.stampedContainer(pod);
    if (stamped.isPresent()) {
      LwsEnv.extendToNewContainers(pod, stamped.get());
    } else {
      LwsIdentity.stamp(pod, size, random.get());
      TpuEnv.stamp(pod, size);
      LwsEnv.stamp(pod);
    }
    LwsSettings settings = mutation.settings().lws();
    if (settings.standIn()) {
      LwsStandIn.stamp(pod, settings, stamped.isPresent());
    }
  }
}
