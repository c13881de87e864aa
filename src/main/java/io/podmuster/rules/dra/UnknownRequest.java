package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import java.util.List;
import java.util.Map;

final class UnknownRequest extends ClaimRule {
  UnknownRequest() {
    super(
        "dra.unknown-request",
        "A container names a request that its claim does not have. The pod starts, but the container gets none of the devices.");
  }

  @Override
  void check(Template template, Map<String, PodClaim> claims, Report report) {
    for (Field container : template.containers()) {
      for (Field use : uses(container)) {
        PodClaim claim = claims.get(use.get("name").text());
        Field request = use.get("request");
        if (claim == null
            || claim.lookup().found().isEmpty()
            || !Names.isDnsLabel(request.text())) {
          continue;
        }
        List<String> known = claim.requests().stream().map(DeviceRequest::name).toList();
        if (!known.contains(request.text())) {
          report.add(
              request,
              "%s names request \"%s\", which %s does not have, so it will start without the devices."
                  .formatted(Template.describe(container), request.text(), claim.describe()),
              NearNames.didYouMean(request.text(), known)
                  + "Name one of its requests (%s), or remove request to get them all."
                      .formatted(String.join(", ", known)));
        }
      }
    }
  }
}
