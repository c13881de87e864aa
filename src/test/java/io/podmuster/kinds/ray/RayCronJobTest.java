package io.podmuster.kinds.ray;

import io.podmuster.testing.Verdicts;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RayCronJobTest {
  private static final String CLUSTER =
      "rayClusterSpec: {headGroupSpec: {template: {spec: {containers: [{name: ray, image: app}]}}}}";

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      name: nightly                                        | CLUSTER                    | |
      name: nightly                                        | entrypoint: run            | deny ray.invalid-job at spec.jobTemplate.rayClusterSpec | never start the RayCronJob
      name: nightly                                        | CLUSTER, backoffLimit: -1  | deny ray.invalid-job at spec.jobTemplate.backoffLimit |
      name: a-name-of-thirty-seven-letters-in-all          | CLUSTER                    | deny name.too-long at metadata.name | may have 36
      """)
  void isJudgedAsTheJobsThatItMakes(String metadata, String job, String verdicts, String words) {
    Verdicts.assertOn(
        "{apiVersion: ray.io/v1, kind: RayCronJob, metadata: {%s}, spec: {schedule: '@daily', jobTemplate: {%s}}}"
            .formatted(metadata, job.replace("CLUSTER", CLUSTER)),
        verdicts,
        words);
  }
}
