package io.podmuster.json;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The budget of one review, in steps. A step is one read of a {@link Field}; code that does more
 * than read calls {@link #spend}. Steps are counted and not timed, so a verdict is the same on any
 * machine, and in every command.
 *
 * <p>The budget is bound to the thread that runs it. Outside one, spending is free.
 */
public final class Work {
  /** Objects of this many bytes get the shares as they stand, and larger ones in proportion. */
  private static final int ORDINARY_BYTES = 128 << 10;

  /** Enough for the 1.5 MiB that etcd stores. */
  private static final int MOST_MULTIPLES = 12;

  private static final int CHARACTERS_PER_STEP = 16;

  private static final PerThread<Work> RUNNING = new PerThread<>();

  /** The parts of a budget. What matters less cannot use up what matters more. */
  public enum Share {
    /** Mutation, adapters, and the rules that can deny. */
    VERDICT(1_800_000),
    /** The other rules. */
    WARNINGS(800_000),
    /** "Did you mean". */
    HINTS(100_000);

    private final long steps;

    Share(long steps) {
      this.steps = steps;
    }
  }

  /** Ends the work whose share is used up. */
  public static final class Spent extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Spent() {
      super("the budget of work is spent", null, false, false);
    }
  }

  private static final class Account {
    long allowed;
    long spent;

    Account(long allowed) {
      this.allowed = allowed;
    }
  }

  private final Account verdict;
  private final Account warnings;
  private final Account hints;

  private final Map<Class<?>, Map<String, Object>> results = new HashMap<>();

  /** Measured only once a share runs out, which few reviews come to. */
  private List<Field> unmeasured;

  private Account current;

  private Work(List<Field> objects, long mostSteps) {
    verdict = new Account(Math.min(Share.VERDICT.steps, mostSteps));
    warnings = new Account(Math.min(Share.WARNINGS.steps, mostSteps));
    hints = new Account(Math.min(Share.HINTS.steps, mostSteps));
    unmeasured = objects;
    current = verdict;
  }

  /** The budget for reviewing these objects. */
  public static Work on(Field... objects) {
    return new Work(List.of(objects), Long.MAX_VALUE);
  }

  /** A smaller budget, for a first try on a thread that must not be held up. */
  public static Work ofAtMost(long steps) {
    return new Work(List.of(), steps);
  }

  /** The budget that this thread is running, or else a new one. */
  public static Work runningOrOn(Field... objects) {
    Work running = RUNNING.get();
    return running == null ? on(objects) : running;
  }

  /** Charges a task to this budget. Throws {@link Spent} if {@link Share#VERDICT} runs out. */
  public <T> T get(Supplier<T> task) {
    return runAs(this, task);
  }

  public void run(Runnable task) {
    get(
        () -> {
          task.run();
          return true;
        });
  }

  /** Runs a task that must not be broken off, or whose cost the reviewed object has no say in. */
  public static <T> T uncounted(Supplier<T> task) {
    return runAs(null, task);
  }

  private static <T> T runAs(@Nullable Work work, Supplier<T> task) {
    Work outer = RUNNING.get();
    RUNNING.set(work);
    try {
      return task.get();
    } finally {
      RUNNING.set(outer);
    }
  }

  /** Charges a task to a lesser share, and gives {@code otherwise} if that runs out. */
  public static <T> T attempt(Share share, Supplier<T> task, T otherwise) {
    Work work = RUNNING.get();
    if (work == null) {
      return task.get();
    }
    Account outer = work.current;
    work.current = work.account(share);
    try {
      return work.current.spent > work.current.allowed ? otherwise : task.get();
    } catch (Spent e) {
      return otherwise;
    } finally {
      work.current = outer;
    }
  }

  public static void spend(long steps) {
    Work work = RUNNING.get();
    if (work != null) {
      Account account = work.current;
      account.spent += steps;
      if (account.spent > account.allowed) {
        work.runOut();
      }
    }
  }

  /** Accounts for one pass over a text of this length. */
  public static void spendOnText(long length) {
    if (length >= CHARACTERS_PER_STEP) {
      spend(length / CHARACTERS_PER_STEP);
    }
  }

  /** Adds to the share in use, for reading objects that only an administrator can make. */
  public static void allow(long steps) {
    Work work = RUNNING.get();
    if (work != null) {
      work.current.allowed += steps;
    }
  }

  /** The result of a costly pure task, made once in a review for each key. */
  public static <T> T once(String key, Class<T> type, Supplier<T> task) {
    Work work = RUNNING.get();
    return work == null
        ? task.get()
        : type.cast(
            work.results
                .computeIfAbsent(type, unused -> new HashMap<>())
                .computeIfAbsent(key, unused -> task.get()));
  }

  public long spent(Share share) {
    return account(share).spent;
  }

  private Account account(Share share) {
    return switch (share) {
      case VERDICT -> verdict;
      case WARNINGS -> warnings;
      case HINTS -> hints;
    };
  }

  /** Sizes the budget now, for objects that are about to grow. */
  public Work measured() {
    long bytes = 0;
    for (Field object : unmeasured) {
      bytes += Math.min(Extent.of(object.node()).bytes(), (long) MOST_MULTIPLES * ORDINARY_BYTES);
    }
    unmeasured = List.of();
    for (Share share : Share.values()) {
      account(share).allowed += share.steps * Math.max(0, bytes - ORDINARY_BYTES) / ORDINARY_BYTES;
    }
    return this;
  }

  private void runOut() {
    measured();
    if (current.spent > current.allowed && !isInitialisingClass()) {
      throw new Spent();
    }
  }

  /** A class whose initialiser throws is lost for the life of the process. */
  private static boolean isInitialisingClass() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
  }
}
