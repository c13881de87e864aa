package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import java.util.List;
import java.util.Optional;

/**
 * What a workload says of the PodGroups that its own operator makes, or may make.
 *
 * @param requests the fields that ask the operator for a group
 * @param gangs the groups whose size is known
 * @param flag for an operator that makes groups only when it runs with a flag
 */
public record OperatorGroups(
    List<GroupRequest> requests, List<OperatorGang> gangs, Optional<GangFlag> flag, Policy policy) {
  public static final OperatorGroups NONE =
      new OperatorGroups(List.of(), List.of(), Optional.empty(), Policy.NONE);

  /**
   * The values that the operator writes into its group. Each may be absent.
   *
   * @param queue the field that names the scheduler's queue for the operator's group
   * @param queueOfAnyGroup a field that names it for Podmuster's groups too
   * @param copiesAnnotations whether the group gets the annotations of the workload's body
   */
  public record Policy(
      Field queue,
      Field queueOfAnyGroup,
      Field minimum,
      Field resources,
      boolean copiesAnnotations) {
    public static final Policy NONE = ofQueue(Field.ABSENT, false);

    public static Policy ofQueue(Field queue, boolean copiesAnnotations) {
      return new Policy(queue, Field.ABSENT, Field.ABSENT, Field.ABSENT, copiesAnnotations);
    }
  }

  /** Adds a request, if its field is there. */
  public OperatorGroups askedBy(GroupRequest request) {
    return request.at().isAbsent()
        ? this
        : new OperatorGroups(Lists.concat(requests, List.of(request)), gangs, flag, policy);
  }

  public OperatorGroups with(OperatorGang gang) {
    return new OperatorGroups(requests, Lists.concat(gangs, List.of(gang)), flag, policy);
  }

  public OperatorGroups with(Policy value) {
    return new OperatorGroups(requests, gangs, flag, value);
  }

  /**
   * @param asked the field by which a workload asks for the group. A declared flag may need none
   */
  public OperatorGroups with(GangFlag value, Field asked) {
    boolean requested = value.isDeclared() ? value.group().isPresent() : asked.isPresent();
    List<GroupRequest> own =
        requested
            ? List.of(GroupRequest.of(GroupRequest.Type.OPERATOR, asked, value.group()))
            : List.of();
    return new OperatorGroups(Lists.concat(requests, own), gangs, Optional.of(value), policy);
  }
}
