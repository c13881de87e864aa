package io.podmuster.kinds.trainer;

import io.podmuster.settings.Settings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the installed Trainer stands against 2.4, the release that added claims to TrainJobs. */
public enum TrainerRelease {
  UNKNOWN,
  BEFORE_DRA,
  WITH_DRA;

  private static final Pattern VERSION = Pattern.compile("v?(\\d{1,4})\\.(\\d{1,4})(?:\\D.*)?");

  public static TrainerRelease of(Settings settings) {
    Matcher version = VERSION.matcher(settings.trainer().version());
    if (!version.matches()) {
      return UNKNOWN;
    }
    int major = Integer.parseInt(version.group(1));
    int minor = Integer.parseInt(version.group(2));
    return major > 2 || (major == 2 && minor >= 4) ? WITH_DRA : BEFORE_DRA;
  }

  public boolean isBeforeDra() {
    return this == BEFORE_DRA;
  }
}
