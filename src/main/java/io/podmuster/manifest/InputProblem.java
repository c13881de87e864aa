package io.podmuster.manifest;

/**
 * Something wrong with an input itself, whatever the rules say of its objects.
 *
 * @param fatal true if it kept something from being read; false for a warning
 */
public record InputProblem(Location at, String message, boolean fatal) {
  public static InputProblem fatal(Location at, String message) {
    return new InputProblem(at, message, true);
  }

  public static InputProblem unreadable(String name, String reason) {
    return fatal(Location.startOf(name), "Cannot read this input. " + reason);
  }
}
