package io.podmuster.model;

import java.util.List;

/** Turns the objects of one kind into the common model. It accepts any JSON and never fails. */
@FunctionalInterface
public interface Adapter {
  List<Workload> adapt(Submission submission);
}
