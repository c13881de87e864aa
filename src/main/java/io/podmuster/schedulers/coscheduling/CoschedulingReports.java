package io.podmuster.schedulers.coscheduling;

import io.podmuster.model.SchedulerReports;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The plugin turns down every member once one has failed (coscheduling.go and core.go; 0.34). */
final class CoschedulingReports implements SchedulerReports {
  private static final Pattern FOR_ITS_GANG =
      Pattern.compile(
          "cannot find enough sibling pods|failed recently|rejection in (Unreserve|PostFilter)|rejected due to timeout after waiting");

  private static final String GAP = "resource gap: map";
  private static final Pattern RESOURCE = Pattern.compile("[\\[ ]([\\w./-]{1,320}):\\{");

  @Override
  public String reasonIn(String message) {
    if (FOR_ITS_GANG.matcher(message).find()) {
      return "";
    }
    int gap = message.indexOf(GAP);
    if (gap < 0) {
      return message;
    }
    // All nodes together lack what minResources names. The amounts are printed as Go structures.
    return RESOURCE
        .matcher(message.substring(gap))
        .results()
        .map(each -> each.group(1))
        .collect(Collectors.joining(", ", "Insufficient ", " on all nodes together"));
  }
}
