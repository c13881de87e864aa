package io.podmuster.server;

import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** Answers {@code /readyz}. It never waits for leadership, or for a kind that cannot be listed. */
@Readiness
@Singleton
final class ReadinessCheck implements AsyncHealthCheck {
  private final Wiring wiring;
  private final WarmUp warmUp;

  ReadinessCheck(Wiring wiring, WarmUp warmUp) {
    this.wiring = wiring;
    this.warmUp = warmUp;
  }

  @Override
  public Uni<HealthCheckResponse> call() {
    List<String> waitingFor = new ArrayList<>(wiring.waitingFor());
    if (!warmUp.isDone()) {
      waitingFor.add("warm-up");
    }
    HealthCheckResponseBuilder response =
        HealthCheckResponse.named("podmuster").status(waitingFor.isEmpty());
    if (!waitingFor.isEmpty()) {
      response.withData("waitingFor", String.join(", ", waitingFor));
    }
    List<String> unknown = new ArrayList<>();
    wiring.unknown().forEach((resource, why) -> unknown.add(resource + " (" + why + ")"));
    if (!unknown.isEmpty()) {
      response.withData("unknown", String.join(", ", unknown));
    }
    return Uni.createFrom().item(response.build());
  }
}
