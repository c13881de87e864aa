package floor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.nio.charset.StandardCharsets;

/** A bare Quarkus webhook: parse the review to a tree, and add one label. */
@Path("/review")
public class Floor {
  @POST
  @NonBlocking
  public JsonNode review(JsonNode review) {
    JsonNode request = review.path("request");
    String patch =
        "[{\"op\":\"add\",\"path\":\"/metadata/labels/seen\",\"value\":\""
            + request.path("object").path("metadata").path("name").asText()
            + "\"}]";
    ObjectNode answer = JsonNodeFactory.instance.objectNode();
    answer
        .put("apiVersion", "admission.k8s.io/v1")
        .put("kind", "AdmissionReview")
        .putObject("response")
        .put("uid", request.path("uid").asText())
        .put("allowed", true)
        .put("patchType", "JSONPatch")
        .put("patch", patch.getBytes(StandardCharsets.UTF_8));
    return answer;
  }
}
