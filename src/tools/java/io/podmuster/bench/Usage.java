package io.podmuster.bench;

import io.podmuster.testing.Command;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;

/** What another process has used, as Linux counts it. */
record Usage(long pid) {
  /** User and system time of all its threads, the compiler's and the collector's included. */
  double cpuSeconds() {
    return ProcessHandle.of(pid)
            .flatMap(process -> process.info().totalCpuDuration())
            .orElseThrow(() -> new IllegalStateException("there is no process " + pid))
            .toNanos()
        / 1e9;
  }

  /** The CPU seconds of all the running processes that this one has started. */
  static double ofChildren() {
    return ProcessHandle.current()
            .children()
            .flatMap(child -> child.info().totalCpuDuration().stream())
            .mapToLong(Duration::toNanos)
            .sum()
        / 1e9;
  }

  double residentMegabytes() {
    return megabytes("VmRSS:");
  }

  /** The most that it has ever held resident. */
  double peakMegabytes() {
    return megabytes("VmHWM:");
  }

  private double megabytes(String key) {
    String line =
        Scratch.read(Path.of("/proc", Long.toString(pid), "status"))
            .lines()
            .filter(each -> each.startsWith(key))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
  }

  /** Of a JVM, after a full collection. */
  double liveHeapMegabytes() {
    String histogram =
        Command.run(jdkProgram("jcmd"), Long.toString(pid), "GC.class_histogram")
            .succeeded()
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1e6;
  }

  static String jdkProgram(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
