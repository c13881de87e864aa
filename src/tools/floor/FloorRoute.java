package floor;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;

/** With {@code -Dfloor.route=true}: the same work without the REST layer, set up like Podmuster. */
@Singleton
public class FloorRoute implements HttpServerOptionsCustomizer {
  private static final boolean WANTED = Boolean.getBoolean("floor.route");

  private final ObjectMapper json = new ObjectMapper();
  private final Floor floor = new Floor();

  @Override
  public void customizeHttpsServer(HttpServerOptions options) {
    if (WANTED) {
      options.setSslEngineOptions(new JdkSSLEngineOptions().setPooledHeapBuffers(true));
    }
  }

  void register(@Observes Router router) {
    if (WANTED) {
      router
          .post("/route")
          .handler(call -> call.request().resume().body().onSuccess(body -> answer(call, body)));
    }
  }

  private void answer(RoutingContext call, Buffer body) {
    try {
      byte[] answer = json.writeValueAsBytes(floor.review(json.readTree(body.getBytes())));
      call.response().putHeader("Content-Type", "application/json").end(Buffer.buffer(answer));
    } catch (IOException e) {
      call.fail(400, e);
    }
  }
}
