package io.podmuster.why;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Nodes;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import java.util.Optional;

/**
 * What waiting pods need, against what is left in all on the nodes that could run them.
 *
 * @param needs their name and a verb
 */
record Shortage(String needs, Resources needed, Resources left) {
  static Shortage of(Unplaced pods, Capacity capacity, Nodes nodes) {
    Resources all = pods.nextRequests().plus(Resources.of("pods", pods.next().minimum()));
    Resources needed = all.only(name -> all.get(name).signum() > 0);
    return new Shortage(pods.needs(), needed, capacity.supply(pods.waitingSets(), needed, nodes));
  }

  /** A resource of which too little is left even in all. */
  Optional<String> exhausted() {
    return Lists.first(
        Texts.devicesFirst(left), name -> left.get(name).compareTo(needed.get(name)) < 0);
  }

  /** For pods that are known not to fit. */
  String describe() {
    return amounts() + (exhausted().isPresent() ? "" : ", but not in pieces that fit");
  }

  /** "the gang needs 16 nvidia.com/gpu, and the nodes that match have 14 free". */
  String amounts() {
    String name =
        exhausted().or(() -> Texts.devicesFirst(left).stream().findFirst()).orElse("pods");
    return "%s %s, and the nodes that match have %s free"
        .formatted(
            needs, Texts.amount(name, needed.get(name)), Quantity.format(name, left.get(name)));
  }
}
