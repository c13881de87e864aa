package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.CallResult.Verdict;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.RemoteJob;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupAnswersTest {
  private static final RemoteJob JOB =
      new RemoteJob(
          "u",
          World.GROUP,
          "hpc",
          Stream.of("a", "b")
              .map(
                  uid ->
                      new RemoteJob.Member(
                          uid, uid, List.of("main"), RemoteJob.Outcome.NONE, false))
              .toList(),
          RemoteJob.State.SENDING,
          Instant.EPOCH,
          0,
          "",
          JobCause.NONE,
          "1");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      one id for all, in order | 200 | [{"PodUID":"a","PodJID":"7"},{"PodUID":"b","PodJID":"7"}] | ACCEPTED | 7
      another order | 200 | [{"PodUID":"b","PodJID":"7"},{"PodUID":"a","PodJID":"7"}] | UNKNOWN | it answered 200 without one job id for all pods
      two ids | 200 | [{"PodUID":"a","PodJID":"7"},{"PodUID":"b","PodJID":"8"}] | UNKNOWN | it answered 200 without one job id for all pods
      an empty id | 200 | [{"PodUID":"a","PodJID":""},{"PodUID":"b","PodJID":""}] | UNKNOWN | it answered 200 without one job id for all pods
      a pod too few | 200 | [{"PodUID":"a","PodJID":"7"}] | UNKNOWN | it answered 200 without one job id for all pods
      a login page | 200 | <html> | UNKNOWN | it answered 200 without one job id for all pods
      a refusal keeps only known words | 400 | Body: Invalid qos specification, PASSWORD=x | REFUSED | it answered 400 (invalid qos)
      a body too large for the proxy | 413 | PASSWORD=x | REFUSED | it answered 413
      a rate limit | 429 | slow down | PUT_OFF | it answered 429
      a time-out of the proxy | 408 | late | UNKNOWN | it answered 408
      a success that is no 200 | 202 | later | UNKNOWN | it answered 202
      """)
  void reads(String story, int code, String body, Verdict verdict, String detail) {
    assertThat(GroupAnswers.read(new SiteConnection.Reply(code, body), JOB))
        .isEqualTo(new CallResult(verdict, detail));
  }

  @Test
  void onlyAFailureBeforeTheRequestLeftIsTriedAgain() {
    assertThat(
            Stream.of(
                    new java.net.ConnectException(),
                    new javax.net.ssl.SSLHandshakeException("x"),
                    new javax.net.ssl.SSLException("x"),
                    new IOException("reset"))
                .map(
                    failure ->
                        GroupAnswers.read(SiteConnection.explain(new ExecutionException(failure)))
                            .verdict()))
        .containsExactly(Verdict.PUT_OFF, Verdict.PUT_OFF, Verdict.UNKNOWN, Verdict.UNKNOWN);
  }
}
