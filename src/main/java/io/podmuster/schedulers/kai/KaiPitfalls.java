package io.podmuster.schedulers.kai;

import io.podmuster.model.Pitfalls;
import java.util.Optional;

final class KaiPitfalls implements Pitfalls {
  @Override
  public Optional<NoGang> overwriting() {
    return Optional.of(
        new NoGang(
            "KAI's pod-grouper has moved them into a group of its own",
            "Upgrade KAI to 0.15 or later, which heeds the annotation "
                + Kai.SKIP_POD_GROUPER
                + "."));
  }
}
