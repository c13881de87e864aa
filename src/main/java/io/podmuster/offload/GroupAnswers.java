package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.offload.SiteConnection.Reply;
import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.CallResult.Verdict;
import io.podmuster.offload.plan.RemoteJob;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the answer to {@code /createPodGroup}. The status code decides; the text only gives a hint.
 */
final class GroupAnswers {
  private static final Pattern JOB_ID = Pattern.compile("[\\w.:+/@\\[\\]-]{1,128}");

  /**
   * An error text may echo the request, Secrets included, so only these words of it are passed on.
   */
  private static final List<String> HINTS =
      List.of(
          "invalid account",
          "invalid partition",
          "invalid qos",
          "invalid generic resource",
          "time limit is invalid",
          "node configuration is not available",
          "violates accounting/qos policy");

  private GroupAnswers() {}

  static CallResult read(Reply reply, RemoteJob job) {
    int code = reply.code();
    String answered = "it answered " + code;
    if (code == 200) {
      return jobId(reply.json(), job)
          .map(id -> new CallResult(Verdict.ACCEPTED, id))
          .orElse(new CallResult(Verdict.UNKNOWN, answered + " without one job id for all pods"));
    }
    if (code == 404) {
      return new CallResult(
          Verdict.REFUSED, answered + ", so this interLink or its plugin has no /createPodGroup");
    }
    if (code == 401 || code == 403) {
      return new CallResult(Verdict.PUT_OFF, answered + " to Podmuster's credentials");
    }
    // A redirect is a proxy's, usually to its login page.
    if (code == 503 || code == 429 || code / 100 == 3) {
      return new CallResult(Verdict.PUT_OFF, answered + hint(reply));
    }
    // 408 and 499 are a proxy's time-outs, which say nothing of the job.
    boolean refused = code / 100 == 4 && code != 408 && code != 499;
    return new CallResult(refused ? Verdict.REFUSED : Verdict.UNKNOWN, answered + hint(reply));
  }

  static CallResult read(SiteException failure) {
    return new CallResult(
        failure.reach() == SiteException.Reach.NOT_SENT ? Verdict.PUT_OFF : Verdict.UNKNOWN,
        failure.clause());
  }

  private static Optional<String> jobId(Field answer, RemoteJob job) {
    List<String> uids = answer.items().stream().map(entry -> entry.get("PodUID").text()).toList();
    List<String> ids =
        answer.items().stream().map(entry -> entry.get("PodJID").text()).distinct().toList();
    boolean fits =
        uids.equals(job.members().stream().map(RemoteJob.Member::uid).toList()) && ids.size() == 1;
    return fits
        ? Optional.of(ids.get(0)).filter(id -> JOB_ID.matcher(id).matches())
        : Optional.empty();
  }

  private static String hint(Reply reply) {
    String text = reply.text().toLowerCase(Locale.ROOT);
    return HINTS.stream()
        .filter(text::contains)
        .findFirst()
        .map(words -> " (" + words + ")")
        .orElse("");
  }
}
