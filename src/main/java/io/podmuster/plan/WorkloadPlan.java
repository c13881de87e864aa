package io.podmuster.plan;

import io.podmuster.rules.Finding;
import java.util.List;
import java.util.Optional;

/** What will become of one workload, or of the bare pods of one gang. */
public record WorkloadPlan(
    String kind,
    String namespace,
    String name,
    long pods,
    Optional<String> kueueQueue,
    List<PlannedGroup> groups,
    Outlook outlook,
    List<Finding> findings) {}
