package io.podmuster.offload;

import io.podmuster.cluster.ApiException;
import io.podmuster.offload.pack.CannotPackException;
import io.podmuster.offload.pack.ChunkedDocument;
import io.podmuster.offload.pack.Packer;
import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.OffloadAction;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.offload.plan.RemoteJob.State;
import io.podmuster.settings.OffloadSettings;
import io.podmuster.settings.OffloadSettings.Endpoint;
import io.podmuster.settings.OffloadSettings.Timings;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Makes the group call. This is the only place that does, and only after it has won the record. */
final class GroupSender {
  /**
   * The result exists only in memory, so it is worth a few tries; without it the status decides.
   */
  private static final int MOST_TRIES = 5;

  private final OffloadStore store;
  private final Site site;
  private final Supplier<Instant> clock;
  private final Consumer<RemoteJob> onSaved;

  GroupSender(OffloadStore store, Site site, Supplier<Instant> clock, Consumer<RemoteJob> onSaved) {
    this.store = store;
    this.site = site;
    this.clock = clock;
    this.onSaved = onSaved;
  }

  /** Returns whether the record may have changed. */
  boolean send(OffloadAction.Send action, OffloadSettings settings, LongConsumer memory) {
    RemoteJob job = action.job();
    Endpoint endpoint = settings.endpoint(job.endpoint()).orElseThrow();
    ChunkedDocument body;
    try {
      if (!site.takesGroups()) {
        return blocked(
            action,
            endpoint,
            new JobCause(
                "SiteTakesNoGroups",
                "Endpoint %s does not list the capability pod-group-create."
                    .formatted(job.endpoint())));
      }
      body =
          new Packer(
                  store.sources(job.group().namespace()),
                  endpoint.serviceAccountTokenLifetime(),
                  memory)
              .pack(
                  job.uid(),
                  action.pods().stream()
                      .map(pod -> store.whole(pod).orElseThrow(PodGone::new))
                      .iterator(),
                  store.registry());
    } catch (PodGone e) {
      return true;
    } catch (SiteException e) {
      save(
          job.putOff(
              new JobCause(
                  "SiteUnavailable",
                  "Endpoint %s cannot be used: %s. Podmuster will try again."
                      .formatted(job.endpoint(), e.clause())),
              clock.get()));
      return true;
    } catch (ApiException e) {
      // No refusal proves that it will last: a 403 also comes from an API server that is starting.
      save(job.putOff(unreadable(e), clock.get()));
      return true;
    } catch (CannotPackException e) {
      String message = "The group cannot be sent: " + e.getMessage() + ".";
      if (!e.isTooLarge()) {
        return blocked(action, endpoint, new JobCause("MissingData", message));
      }
      save(job.enter(State.CLOSED, new JobCause(JobCause.TOO_LARGE, message), clock.get()));
      return true;
    }
    store
        .save(job.enter(State.SENDING, JobCause.NONE, clock.get()))
        .ifPresent(sent -> keep(call(sent, body, endpoint.timings()), sent));
    return true;
  }

  /**
   * A call that could end after {@code unknown} is not begun. Another leader may give the job up
   * then, and if this one died before it had told of its call, the job would have no record.
   */
  private CallResult call(RemoteJob sent, ChunkedDocument body, Timings timings) {
    if (clock.get().plus(timings.call()).isAfter(sent.since().plus(timings.unknown()))) {
      return new CallResult(
          CallResult.Verdict.PUT_OFF,
          "it was not called, since Podmuster stalled for longer than timings.unknown minus timings.call");
    }
    return site.createGroup(sent, body);
  }

  private boolean blocked(OffloadAction.Send action, Endpoint endpoint, JobCause cause) {
    Instant now = clock.get();
    if (now.isBefore(action.job().since().plus(endpoint.timings().start()))) {
      store.tell(action.pods().get(0), cause, true);
      return false;
    }
    save(action.job().enter(State.CLOSED, cause, now));
    return true;
  }

  private void keep(CallResult result, RemoteJob sent) {
    for (int tries = 1; tries <= MOST_TRIES; tries++) {
      try {
        Optional<RemoteJob> next = result.applyTo(sent, store.job(sent.uid()), clock.get());
        if (next.isEmpty() || save(next.get())) {
          return;
        }
      } catch (ApiException e) {
        if (tries == MOST_TRIES) {
          throw e;
        }
      }
    }
  }

  private boolean save(RemoteJob job) {
    Optional<RemoteJob> saved = store.save(job);
    saved.ifPresent(onSaved);
    return saved.isPresent();
  }

  /** Only the text of a lasting refusal is passed on. Another's may change with every try. */
  private static JobCause unreadable(ApiException failure) {
    String detail =
        switch (failure.code()) {
          case 0 -> "the API server did not answer";
          case 403, 404, 422 -> String.valueOf(failure.getMessage());
          default -> "the API server answered " + failure.code();
        };
    return new JobCause(
        "DataUnreadable",
        "The group's data cannot be read: " + detail + ". Podmuster will try again.");
  }

  private static final class PodGone extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
