package io.podmuster.kinds.volcanojob;

import io.podmuster.model.Workload;
import io.podmuster.rules.program.RankSetup;

/** What Volcano does for the program in a Job's pods. */
final class VolcanoRanks implements RankSetup {
  @Override
  public boolean covers(Workload workload) {
    return workload.is(VolcanoJobs.JOB);
  }

  @Override
  public boolean setsDnsPolicy() {
    return true;
  }
}
