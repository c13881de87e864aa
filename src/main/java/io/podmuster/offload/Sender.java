package io.podmuster.offload;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.offload.pack.CannotPackException;
import io.podmuster.offload.pack.Packer;
import io.podmuster.offload.plan.Action;
import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.Cause;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.offload.plan.RemoteJob.State;
import io.podmuster.settings.OffloadSettings;
import io.podmuster.settings.OffloadSettings.Endpoint;
import io.podmuster.settings.OffloadSettings.Timings;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes the group call. This is the only place that does, and only after it has won the record. */
final class Sender {
  /**
   * The result exists only in memory, so it is worth a few tries; without it the status decides.
   */
  private static final int MOST_TRIES = 5;

  private final Store store;
  private final Site site;
  private final Supplier<Instant> clock;
  private final Consumer<RemoteJob> onSaved;

  Sender(Store store, Site site, Supplier<Instant> clock, Consumer<RemoteJob> onSaved) {
    this.store = store;
    this.site = site;
    this.clock = clock;
    this.onSaved = onSaved;
  }

  /** Returns whether the record may have changed. */
  boolean send(Action.Send action, OffloadSettings settings) {
    RemoteJob job = action.job();
    Endpoint endpoint = settings.endpoint(job.endpoint()).orElseThrow();
    JsonNode body;
    try {
      if (!site.takesGroups()) {
        return blocked(
            action,
            endpoint,
            new Cause(
                "SiteTakesNoGroups",
                "Endpoint %s does not list the capability pod-group-create."
                    .formatted(job.endpoint())));
      }
      body =
          Packer.pack(
              job.uid(),
              action.pods(),
              store.sources(job.group().namespace()),
              endpoint.serviceAccountTokenLifetime());
    } catch (SiteException e) {
      save(
          job.putOff(
              new Cause(
                  "SiteUnavailable",
                  "Endpoint %s cannot be used: %s. Podmuster will try again."
                      .formatted(job.endpoint(), e.clause())),
              clock.get()));
      return true;
    } catch (CannotPackException | ApiException e) {
      return blocked(
          action,
          endpoint,
          new Cause("MissingData", "The group cannot be sent: " + e.getMessage() + "."));
    }
    store
        .save(job.enter(State.SENDING, Cause.NONE, clock.get()))
        .ifPresent(sent -> keep(call(sent, body, endpoint.timings()), sent));
    return true;
  }

  /**
   * A call that could end after {@code unknown} is not begun. Another leader may give the job up
   * then, and if this one died before it had told of its call, the job would have no record.
   */
  private CallResult call(RemoteJob sent, JsonNode body, Timings timings) {
    if (clock.get().plus(timings.call()).isAfter(sent.since().plus(timings.unknown()))) {
      return new CallResult(
          CallResult.Verdict.PUT_OFF,
          "it was not called, since Podmuster stalled for longer than timings.unknown minus timings.call");
    }
    return site.createGroup(sent, body);
  }

  private boolean blocked(Action.Send action, Endpoint endpoint, Cause cause) {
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
}
