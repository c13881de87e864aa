package io.podmuster.offload.pack;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import java.time.Duration;
import java.util.Optional;

/** What one pod may read from its own namespace. */
public interface PodSources {
  /** A ConfigMap or a Secret; empty if it does not exist. */
  Optional<Field> read(Kind kind, String name);

  /** A token of the pod's service account that is bound to the pod. */
  String token(Field pod, String audience, Duration lifetime);
}
