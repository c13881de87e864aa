package io.podmuster.kinds.volcanojob;

import io.podmuster.json.Field;
import io.podmuster.model.Count;
import java.util.ArrayList;
import java.util.List;

/** An entry of {@code spec.tasks}, with the defaults of Volcano's mutate_job.go. */
record Task(String name, Field entry) {
  static List<Task> allOf(Field spec) {
    List<Task> tasks = new ArrayList<>();
    for (Field entry : spec.get("tasks").items()) {
      tasks.add(new Task(entry.get("name").textOr("default" + tasks.size()), entry));
    }
    return tasks;
  }

  Count replicas() {
    return Count.of(entry.get("replicas"), 0);
  }

  long minimum() {
    long ofPartitions = partitions("minPartitions") * partitions("partitionSize");
    return Count.of(entry.get("minAvailable"), ofPartitions > 0 ? ofPartitions : replicas().value())
        .min(replicas())
        .value();
  }

  long partitions(String member) {
    return Count.of(entry.get("partitionPolicy", member), 0).value();
  }

  List<Field> dependencies() {
    return entry.get("dependsOn", "name").items();
  }
}
