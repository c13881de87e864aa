package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.model.SchedulerReports;
import java.util.regex.Pattern;

/**
 * Volcano gives the real reason to one pod of a gang, and to the PodGroup as its "Origin reason".
 * The other pods get a summary (job_info.go, FitError and TaskSchedulingReason; 1.16).
 */
final class VolcanoReports implements SchedulerReports {
  private static final Pattern WOULD_FIT = Pattern.compile("Pod \\S+ can possibly be assigned to ");
  private static final Pattern SUMMARY =
      Pattern.compile("(\\d+/\\d+ tasks in gang unschedulable: )?pod group is (not )?ready");
  private static final String ORIGIN = ". Origin reason is";

  @Override
  public String reasonIn(String message) {
    if (WOULD_FIT.matcher(message).lookingAt()) {
      return "";
    }
    if (!SUMMARY.matcher(message).lookingAt()) {
      return message;
    }
    int origin = message.indexOf(ORIGIN);
    int colon = origin < 0 ? -1 : message.indexOf(": ", origin);
    return colon < 0 ? "" : message.substring(colon + 2);
  }

  @Override
  public String messageOn(Field podGroup) {
    // Volcano never clears this condition, so it is old once the group runs.
    return Volcano.POD_GROUP.describes(podGroup)
            && !podGroup.get("status", "phase").is("Running")
            && Conditions.isTrue(podGroup, "Unschedulable")
        ? Conditions.of(podGroup, "Unschedulable").get("message").text()
        : "";
  }
}
