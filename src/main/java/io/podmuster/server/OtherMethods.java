package io.podmuster.server;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/**
 * Answers 405 to all but a route's one method. Quarkus REST would answer OPTIONS with 200 on any
 * path, and fetch a whole log for a HEAD.
 */
@Singleton
final class OtherMethods {
  void refuse(@Observes Router router) {
    for (WebhookRoute webhook : WebhookRoute.values()) {
      allowOnly(HttpMethod.POST, router.route("/" + webhook));
    }
    allowOnly(HttpMethod.GET, router.route("/logs/:namespace/:pod"));
    router.options().handler(call -> call.response().setStatusCode(404).end());
  }

  private static void allowOnly(HttpMethod method, Route route) {
    route.handler(
        call -> {
          if (call.request().method().equals(method)) {
            call.next();
          } else {
            call.response().setStatusCode(405).putHeader(HttpHeaders.ALLOW, method.name()).end();
          }
        });
  }
}
