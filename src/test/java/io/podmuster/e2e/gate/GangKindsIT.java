package io.podmuster.e2e.gate;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.model.Level;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every kind at every level on the real API server, with the providers taking turns. */
class GangKindsIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  @TestFactory
  List<DynamicTest> getsGroupsRolesAndRanks() {
    List<Scene.Story> stories = new ArrayList<>();
    for (GangSample sample : GangSample.values()) {
      for (Level level : List.of(Level.WORKLOAD, Level.REPLICA, Level.ROLE)) {
        Provider provider = Scene.RELEASING.get(stories.size() % Scene.RELEASING.size());
        stories.add(
            new Scene.Story(
                sample + " at level " + level + " under " + provider,
                provider,
                scene -> {
                  scene.run(sample, level);
                  List<Field> pods = scene.awaitReleased(sample.pods());
                  sample.verify(level, provider, pods, scene.groups());
                }));
      }
    }
    return Scene.concurrently(e2e, stories);
  }
}
