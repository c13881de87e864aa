package io.podmuster.offload;

import io.podmuster.cluster.ApiException;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.EndCheck;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.LogEvidence;
import io.podmuster.offload.plan.OffloadAction;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.OffloadPlanner;
import io.podmuster.offload.plan.OffloadSnapshot;
import io.podmuster.offload.plan.PodStatusMirror;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.offload.plan.RemoteJob.State;
import io.podmuster.settings.Settings;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Looks at one group, does what the plan says, and looks again until nothing is left to do. */
final class OffloadReconciler {
  /** A whole life takes about ten steps. More means a fight over an object, which can wait. */
  private static final int MOST_PASSES = 25;

  private static final Logger LOG = Logger.getLogger(OffloadReconciler.class);

  /**
   * What a group waits for, beside a change of its pods, its record or its status at the site.
   *
   * @param retries whether a step has failed, and only trying again can tell when it will work
   * @param owners present while the group has pods without a job
   */
  record Wait(boolean retries, Optional<Instant> deadline, Optional<BooleanSupplier> owners) {
    static final Wait RETRY = new Wait(true, Optional.empty(), Optional.empty());
  }

  private final GroupMemory groupMemory;
  private final OffloadStore store;
  private final Function<String, Site> sites;
  private final ReportedStatuses statuses;
  private final Supplier<Settings> settings;
  private final Supplier<Instant> clock;

  OffloadReconciler(
      OffloadStore store,
      Function<String, Site> sites,
      ReportedStatuses statuses,
      GroupMemory groupMemory,
      Supplier<Settings> settings,
      Supplier<Instant> clock) {
    this.groupMemory = groupMemory;
    this.store = store;
    this.sites = sites;
    this.statuses = statuses;
    this.settings = settings;
    this.clock = clock;
  }

  Wait reconcile(OffloadGroupKey group) {
    for (int pass = 0; pass < MOST_PASSES; pass++) {
      try (GroupMemory.Share memory = groupMemory.share()) {
        Optional<Wait> wait = look(group, memory);
        if (wait.isPresent()) {
          return wait.get();
        }
      } catch (GroupMemory.Taken e) {
        LOG.debugf("%s has to wait: %s", group, e.getMessage());
        break;
      }
    }
    return Wait.RETRY;
  }

  /** Empty if something was changed, so that another look is due. */
  private Optional<Wait> look(OffloadGroupKey group, LongConsumer memory) {
    List<RemoteJob> jobs = store.jobs(group);
    Optional<DrainRequest> drain = store.drain();
    PodCollector collector = new PodCollector(group, jobs, memory);
    store.readPods(group, jobs, collector);
    List<Field> free = OffloadSnapshot.freePods(jobs, collector.pods().values());
    GroupOwners owners = store.owners(free);
    OffloadSnapshot snapshot =
        new OffloadSnapshot(
            store.registry(),
            jobs,
            drain,
            collector.pods(),
            owners.byPod(),
            collector.isOverfull(),
            owners.doubt(),
            statuses.latest(),
            settings.get().offload(),
            clock.get());
    statuses.follow(group, snapshot.podsToPoll());
    List<OffloadAction> actions = OffloadPlanner.decide(snapshot);
    boolean changed = false;
    for (OffloadAction action : actions) {
      changed |= perform(action, snapshot, memory);
    }
    if (changed) {
      return Optional.empty();
    }
    Optional<Instant> deadline = OffloadPlanner.deadline(snapshot);
    boolean retries =
        owners.doubt().isPresent()
            // A drain can come and go between two polls, and then none would tell of its end.
            || (snapshot.isDraining() && !free.isEmpty())
            || !actions.stream().allMatch(OffloadAction.Explain.class::isInstance)
            || deadline.filter(time -> !time.isAfter(snapshot.now())).isPresent();
    return Optional.of(
        new Wait(
            retries,
            deadline.filter(snapshot.now()::isBefore),
            free.isEmpty() ? Optional.empty() : Optional.of(owners.haveChanged())));
  }

  /** Returns whether the cluster may differ from the snapshot now. */
  private boolean perform(OffloadAction action, OffloadSnapshot snapshot, LongConsumer memory) {
    if (action instanceof OffloadAction.Explain explain) {
      store.tell(explain.pod(), explain.cause(), explain.isWarning());
      return false;
    }
    if (action instanceof OffloadAction.Send send) {
      return new GroupSender(
              store, sites.apply(send.job().endpoint()), clock, job -> announce(job, snapshot))
          .send(send, snapshot.settings(), memory);
    }
    if (action instanceof OffloadAction.DeleteAtSite delete) {
      return deleteAtSite(delete, snapshot);
    }
    if (action instanceof OffloadAction.CheckEnds check) {
      return checkEnds(check, snapshot);
    }
    if (action instanceof OffloadAction.Save save) {
      store.save(save.job()).ifPresent(job -> announce(job, snapshot));
    } else if (action instanceof OffloadAction.Drop drop) {
      store.drop(drop.job());
    } else if (action instanceof OffloadAction.GiveUp giveUp) {
      store.tell(
          giveUp.patches().get(0).pod(),
          new JobCause(
              "OffloadGivenUp", giveUp.cause().message() + " Its pods are marked as failed."),
          true);
      new PodWrites(store).apply(giveUp.patches());
    } else {
      new PodWrites(store).apply(((OffloadAction.Patch) action).patches());
    }
    return true;
  }

  /** A job that is put off says so each time, since an Event can be rationed away or expire. */
  private void announce(RemoteJob job, OffloadSnapshot snapshot) {
    boolean isOld =
        snapshot.jobs().stream()
            .anyMatch(
                before -> before.uid().equals(job.uid()) && before.cause().equals(job.cause()));
    if ((isOld && job.state() != State.PREPARED) || job.cause().equals(JobCause.NONE)) {
      return;
    }

    tell(job, job.cause(), job.state() != State.SUBMITTED, snapshot);
  }

  /** A job's Events go to its first member that is not on its way out, if there is one. */
  private void tell(RemoteJob job, JobCause cause, boolean isWarning, OffloadSnapshot snapshot) {
    snapshot.podsOf(job).stream()
        .min(Comparator.comparing(Meta::isTerminating))
        .ifPresent(pod -> store.tell(pod, cause, isWarning));
  }

  private boolean checkEnds(OffloadAction.CheckEnds action, OffloadSnapshot snapshot) {
    Site site = sites.apply(action.job().endpoint());
    AtomicBoolean isFailing = new AtomicBoolean();
    Function<Field, LogEvidence> logs =
        pod -> {
          try {
            return isFailing.get() ? LogEvidence.UNREADABLE : site.evidence(pod);
          } catch (SiteException e) {
            // A site that hangs would cost each further member a time-out.
            isFailing.set(e.reach() != SiteException.Reach.ANSWERED);
            tell(
                action.job(),
                new JobCause(
                    "EndNotChecked",
                    "The logs that show whether every rank ran to its end cannot be read: %s. After timings.lost the site's exit codes count."
                        .formatted(e.clause())),
                true,
                snapshot);
            return LogEvidence.UNREADABLE;
          }
        };
    RemoteJob checked = new EndCheck(action.job(), snapshot, logs).decide(action.members());
    if (checked.equals(action.job())) {
      return false;
    }
    store.save(checked);
    return true;
  }

  private boolean deleteAtSite(OffloadAction.DeleteAtSite action, OffloadSnapshot snapshot) {
    RemoteJob job = action.job();
    Site site = sites.apply(job.endpoint());
    if (action.keepLogTails()) {
      keepLogTails(action, site);
    }
    Set<String> deleted = new HashSet<>();
    for (Field pod : action.pods()) {
      try {
        site.delete(pod);
        deleted.add(Meta.uid(pod));
      } catch (SiteException e) {
        tell(
            job,
            new JobCause(
                "SiteDeleteFailed",
                "Endpoint %s has not deleted job %s: %s. The pods stay until it has."
                    .formatted(job.endpoint(), job.uid(), e.clause())),
            true,
            snapshot);
        if (e.reach() != SiteException.Reach.ANSWERED) {
          break;
        }
      }
    }
    if (!deleted.isEmpty()) {
      store.save(job.withDeleted(deleted));
    }
    return !deleted.isEmpty();
  }

  /** Nothing here may hold up the cancellation. */
  private void keepLogTails(OffloadAction.DeleteAtSite action, Site site) {
    for (Field pod : action.pods()) {
      try {
        Map<String, String> tails = new HashMap<>();
        PodStatusMirror.withoutLogTail(pod)
            .forEach(container -> tails.put(container, site.logTail(pod, container)));
        tails.values().removeIf(String::isEmpty);
        if (!tails.isEmpty()) {
          store.apply(PodStatusMirror.keepLogTails(pod, action.job().cause(), tails, clock.get()));
        }
      } catch (SiteException e) {
        if (e.reach() != SiteException.Reach.ANSWERED) {
          return;
        }
      } catch (ApiException e) {
        LOG.debugf("The end of the log of %s was not kept: %s", Meta.name(pod), e.getMessage());
      }
    }
  }
}
