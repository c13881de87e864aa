package io.podmuster.stamp;

import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;

/**
 * An object that is being created or updated, and the patch that gathers the changes to it.
 *
 * @param old absent for a new object
 */
public record Mutation(
    Kind kind, boolean isCreate, Field old, String namespace, JsonPatch patch, Context context) {
  /** The object with every change so far. */
  public Field object() {
    return patch.document();
  }

  public Registry registry() {
    return context.registry();
  }

  public Settings settings() {
    return context.settings();
  }

  public ClusterView cluster() {
    return context.cluster();
  }
}
