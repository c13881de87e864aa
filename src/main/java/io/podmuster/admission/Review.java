package io.podmuster.admission;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.kube.Kind;
import io.podmuster.model.Registry;
import java.util.Optional;

/**
 * The parts of an admission request that Podmuster reads.
 *
 * @param apiVersion with {@code kind}, describes {@code object}: a Scale under the scale
 *     subresource
 * @param resourceGroup with {@code resource}, the plural, names what is written: the Scale's parent
 * @param object without {@code managedFields}, and a pod without its status; a missing node where
 *     the request has none. Likewise {@code oldObject}
 */
public record Review(
    String uid,
    String apiVersion,
    String kind,
    String resourceGroup,
    String resource,
    String subResource,
    String operation,
    String namespace,
    String name,
    String user,
    boolean dryRun,
    JsonNode object,
    JsonNode oldObject) {
  public boolean isCreate() {
    return operation.equals("CREATE");
  }

  public boolean isUpdate() {
    return operation.equals("UPDATE");
  }

  /** The kind of {@code object}, if Podmuster knows it. */
  public Optional<Kind> knownKind(Registry registry) {
    return registry.kindOf(apiVersion, kind);
  }
}
