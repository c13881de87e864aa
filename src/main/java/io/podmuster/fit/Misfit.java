package io.podmuster.fit;

import io.podmuster.json.FieldPath;

/**
 * A proof that pods cannot be placed on today's nodes.
 *
 * @param certain false where it rests on something that cannot be seen, or the pods may be content
 *     to run in turns
 * @param together why the pods must run at the same time
 */
public record Misfit(
    Reason reason, FieldPath at, String message, String fix, boolean certain, Need.Tie together) {
  public enum Reason {
    NO_NODE,
    MISSING_RESOURCE,
    POD_TOO_LARGE,
    NO_DEVICE,
    NO_ROOM,
    NO_DOMAIN,
    ONE_NODE_VOLUME
  }
}
