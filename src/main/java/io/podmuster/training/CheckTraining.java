package io.podmuster.training;

import io.podmuster.cli.ExitCode;
import io.podmuster.cli.Main;
import io.podmuster.server.Samples;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/** Runs {@code check} on a folder of made-up manifests. */
@NullMarked
public final class CheckTraining {
  private static final String LIST = "apiVersion: v1\nkind: List\nitems:\n";

  private CheckTraining() {}

  /** Takes the number of rounds. One loads the classes, and hundreds show what to compile. */
  public static void main(String[] rounds) throws IOException {
    Main.configure();
    Path folder = Files.createTempDirectory("podmuster");
    List<Path> files = new ArrayList<>();
    int status;
    try {
      files.add(Files.writeString(folder.resolve("cluster.yaml"), LIST + Samples.clusterYaml()));
      for (int round = 0; round < Integer.parseInt(rounds[0]); round++) {
        files.add(
            Files.writeString(
                folder.resolve(round + ".yaml"),
                LIST + Samples.roundYaml(round).replace("INDEX", "0")));
      }
      status =
          Main.run(
              new PrintWriter(Writer.nullWriter()),
              new PrintWriter(Writer.nullWriter()),
              "check",
              "--namespace=" + Rehearsal.NAMESPACE,
              folder.toString());
    } finally {
      for (Path file : files) {
        Files.delete(file);
      }
      Files.delete(folder);
    }
    if (status == ExitCode.UNUSABLE) {
      throw new IllegalStateException("check could not read its samples");
    }
  }
}
