package io.podmuster.gate;

import org.jspecify.annotations.NullMarked;

/** How the latest attempts at one write to one object went. */
@NullMarked
final class WriteHistory {
  /** Once may be a person who edits or deletes the object at that very moment. */
  private static final int TOLERATED = 2;

  private final Pause pause;
  private int content;
  private int acceptedInARow;
  private boolean refused;

  WriteHistory(Pause pause) {
    this.pause = pause;
  }

  Pause pause() {
    return pause;
  }

  void accepted(int contentHash) {
    acceptedInARow = contentHash == content ? acceptedInARow + 1 : 1;
    content = contentHash;
    refused = false;
  }

  void refused() {
    refused = true;
  }

  boolean isRefused() {
    return refused;
  }

  /** Whether this very write has just been accepted, again, and is still called for. */
  boolean wasUndone(int contentHash) {
    return !refused && contentHash == content && acceptedInARow >= TOLERATED;
  }
}
