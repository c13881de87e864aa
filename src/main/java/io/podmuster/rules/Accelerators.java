package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.settings.QueueSettings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the accelerators that a template asks for, as resources or through DRA. */
public final class Accelerators {
  /** With a DeviceClass's name after it, an extended resource that every class has. */
  private static final String BY_CLASS = "deviceclass.resource.kubernetes.io/";

  /** The names that the classes of accelerators give themselves as extended resources. */
  private record Aliases(Set<String> names) {
    static Aliases read(Subject subject) {
      return new Aliases(
          subject.cluster().list(Kinds.DEVICE_CLASS, "").orElse(List.of()).stream()
              .filter(type -> subject.settings().queue().isAccelerator(Meta.name(type)))
              .map(type -> type.get("spec", "extendedResourceName").text())
              .collect(Collectors.toSet()));
    }
  }

  private Accelerators() {}

  /** The first one's resource or DeviceClass name; empty if the template asks for none. */
  public static Optional<String> of(Field template, Subject subject) {
    QueueSettings queue = subject.settings().queue();
    Resources requests = Resources.ofPod(template);
    List<String> names =
        requests.amounts().keySet().stream()
            .filter(name -> requests.get(name).signum() > 0)
            .toList();
    return names.stream()
        .filter(queue::isAccelerator)
        .findFirst()
        .or(() -> claimed(template, subject))
        .or(() -> names.stream().filter(name -> standsForClass(name, subject)).findFirst());
  }

  private static Optional<String> claimed(Field template, Subject subject) {
    return PodClaim.of(subject.workload(), template, subject.cluster()).values().stream()
        .flatMap(claim -> claim.requests().stream())
        .filter(request -> !request.hasAdminAccess())
        .flatMap(request -> request.deviceClasses().stream())
        .filter(subject.settings().queue()::isAccelerator)
        .findFirst();
  }

  private static boolean standsForClass(String resource, Subject subject) {
    return resource.startsWith(BY_CLASS)
        ? subject.settings().queue().isAccelerator(resource.substring(BY_CLASS.length()))
        : resource.contains("/")
            && subject.derive(Aliases.class, Aliases::read).names().contains(resource);
  }
}
