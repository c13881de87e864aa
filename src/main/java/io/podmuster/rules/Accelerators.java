package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.DeviceRequest;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the accelerators that a template asks for, as resources or through DRA. */
public final class Accelerators {
  private Accelerators() {}

  /** The first one's resource or DeviceClass name; empty if the template asks for none. */
  public static Optional<String> of(Field template, Subject subject) {
    Resources requests = Resources.ofPod(template);
    Stream<String> resources =
        requests.amounts().keySet().stream().filter(name -> requests.get(name).signum() > 0);
    Stream<String> classes =
        DeviceRequest.ofPod(template, subject.cluster(), subject.workload().namespace()).stream()
            .filter(request -> !request.isAdminAccess())
            .flatMap(request -> request.deviceClasses().stream());
    return Stream.concat(resources, classes)
        .filter(subject.settings().queue()::isAccelerator)
        .findFirst();
  }
}
