package io.podmuster.bench;

import io.podmuster.e2e.harness.Replica;
import io.podmuster.testing.Command;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The wall time of {@code podmuster check}, the start of the JVM included. */
final class CheckRows {
  private CheckRows() {}

  static void run() {
    Table.atMost("podmuster check, one file", 0.4, seconds(1, 5), "%.2f s", "");
    double thousand = seconds(1000, 3);
    Table.atMost("podmuster check, 1,000 manifests", 2, thousand, "%.2f s", "");
    double tenThousand = seconds(10_000, 1);
    Table.atMost(
        "podmuster check, 10,000 manifests over 1,000",
        10,
        tenThousand / thousand,
        "%.1fx",
        Table.text("%.1f s", tenThousand));
  }

  /**
   * LeaderWorkerSets and TrainJobs in turn, one to a file; from the second on, with what they refer
   * to.
   */
  private static double seconds(int files, int runs) {
    Path folder = Scratch.folder("manifests");
    List<String> samples = List.of(Samples.text("lws.yaml"), Samples.text("trainjob.yaml"));
    for (int i = 0; i < files; i++) {
      String text =
          i == 1
              ? Samples.text("cluster.yaml")
              : samples.get(i % 2).replace("name: sample", "name: sample-" + i);
      Scratch.write(folder.resolve(i + ".yaml"), text);
    }
    List<Double> times = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      Command.run(
              List.of(Replica.launcher(), "check", "-n", Fixtures.NAMESPACE, folder.toString()),
              Map.of("PODMUSTER_NO_BUILD", "1"),
              "")
          .succeeded();
      times.add(Timings.secondsSince(start));
    }
    return Timings.median(times);
  }
}
