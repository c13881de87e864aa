package io.podmuster.settings;

import java.util.List;

/**
 * A workload kind as an administrator describes it. Every path is dotted, and empty where the kind
 * has no such field.
 *
 * @param children the kinds between it and its pods, as {@code Kind} or {@code Kind.group}
 * @param replicas the path of the number of copies of all its roles
 * @param minimum the path of the number of pods that must start together
 * @param scheduler the path of the scheduler's name, for the templates that state none
 * @param priorityClass the same for the priority class
 * @param queue the path of the scheduler's queue
 * @param suspend the path of the flag that suspends it
 * @param operatorAddsNothing whether the templates become pods as they are, so that their faults
 *     can be denied
 */
public record KindDeclaration(
    String group,
    String version,
    String kind,
    String plural,
    List<String> shortNames,
    List<PodSets> podSets,
    PodLabels pods,
    List<String> children,
    String replicas,
    String minimum,
    String scheduler,
    String priorityClass,
    String queue,
    String suspend,
    Finished finished,
    OwnGroup ownGroup,
    List<DerivedName> names,
    List<Embedded> embeds,
    boolean runsToCompletion,
    boolean operatorAddsNothing) {
  static final KindDeclaration DEFAULTS =
      new KindDeclaration(
          "",
          "",
          "",
          "",
          List.of(),
          List.of(),
          PodLabels.DEFAULTS,
          List.of(),
          "",
          "",
          "",
          "",
          "",
          "",
          Finished.DEFAULTS,
          OwnGroup.DEFAULTS,
          List.of(),
          List.of(),
          false,
          false);

  /**
   * One role at a fixed path, or one for each entry of a list or map. The other paths start at the
   * role, or with {@code $.} at the object.
   *
   * @param role the name of the role that {@code at} leads to
   * @param name the path of a role's name, for the items of a list
   * @param podSpec with {@code metadata}, in place of a whole {@code template}
   * @param times the paths of numbers by which the count is multiplied
   * @param replicas the path of the number of copies of this role
   * @param minimum the path of the fewest pods that the role runs with
   * @param after the path of a list of the roles that must run before this one's pods are created
   * @param afterRoles the same, where the operator decides it
   * @param incomplete whether the operator builds the real template from this one
   */
  public record PodSets(
      String at,
      String role,
      String each,
      String name,
      String template,
      String podSpec,
      String metadata,
      String count,
      int defaultCount,
      List<String> times,
      String replicas,
      String minimum,
      String after,
      List<String> afterRoles,
      boolean incomplete) {
    static final PodSets DEFAULTS =
        new PodSets("", "", "", "", "", "", "", "", 1, List.of(), "", "", "", List.of(), false);
  }

  /**
   * The keys of the labels that the operator gives each pod.
   *
   * @param owner holds the workload's name, for pods that it does not own directly
   * @param attempt changes when the operator starts the workload anew
   * @param controlled false if the owner reference is not marked as controller
   */
  public record PodLabels(
      String owner, String role, String replica, String index, String attempt, boolean controlled) {
    static final PodLabels DEFAULTS = new PodLabels("", "", "", "", "", true);
  }

  /**
   * For a kind that ends without one of the usual conditions: the path of its state, and the last
   * states.
   */
  public record Finished(String phase, List<String> values) {
    static final Finished DEFAULTS = new Finished("", List.of());
  }

  /**
   * The PodGroup that the operator makes itself.
   *
   * @param scheduler whose PodGroup it is; empty if the operator makes none
   * @param when the path of the field that asks for it; empty if every workload gets one
   */
  public record OwnGroup(String scheduler, String when) {
    static final OwnGroup DEFAULTS = new OwnGroup("", "");
  }

  /**
   * A name that the operator makes by appending a suffix, in which {role}, {replica} and {index}
   * are filled in.
   */
  public record DerivedName(String suffix, int limit) {
    static final DerivedName DEFAULTS = new DerivedName("", 63);
  }

  /** Whole objects of other kinds: at one path, or at that path in each entry of a list. */
  public record Embedded(String each, String at) {
    static final Embedded DEFAULTS = new Embedded("", "");
  }
}
