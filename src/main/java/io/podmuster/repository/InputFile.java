package io.podmuster.repository;

import io.podmuster.kube.Kind;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One input that has been read.
 *
 * @param objects those of known kinds, and none that has a placeholder
 * @param placeholder the first one, in a file that something must render before it is applied
 * @param unnamed the kinds of which the file has an object whose name is not known
 */
public record InputFile(
    String name,
    Origin origin,
    List<Document> objects,
    Optional<Location> placeholder,
    Set<Kind> unnamed) {
  public enum Origin {
    /** On the command line. */
    NAMED,
    WALKED,
    /** The output of a chart or an overlay, which is a world of its own. */
    RENDERED
  }

  /** Whether other files may rely on its objects. */
  boolean isEvidence() {
    return origin != Origin.RENDERED && placeholder.isEmpty();
  }
}
