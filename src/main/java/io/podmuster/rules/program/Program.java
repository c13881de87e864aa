package io.podmuster.rules.program;

import io.podmuster.fit.PodMutators;
import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one container runs, as far as the manifest shows it. */
public final class Program {
  private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "ash", "zsh");
  private static final Pattern RUN_SCRIPT = Pattern.compile("-[a-z]{0,5}c[a-z]{0,5}");
  private static final Pattern VARIABLE = Pattern.compile("\\$[({]?(\\w{1,253})[)}]?");

  /** A variable may name another. */
  private static final int MOST_INDIRECTIONS = 3;

  /**
   * Each command is held against the whole container, and a real one starts a few launchers at
   * most.
   */
  private static final int MOST_INVOCATIONS = 4;

  /** What a rule does even for a container without a command, beside reading it. */
  private static final int STEPS_TO_LOOK_AT_ONE = 20;

  private record All(List<Program> programs) {}

  /** A whole number above 0, and the field that states it. */
  record Size(long value, Field at) {}

  private final Subject subject;
  private final RankSetup setup;
  private final PodSet set;
  private final Field container;
  private @Nullable String text;
  private @Nullable List<Invocation> invocations;

  public Program(Subject subject, PodSet set, Field container) {
    this.subject = subject;
    this.setup = RankGroup.of(subject).setup();
    this.set = set;
    this.container = container;
  }

  /** The regular containers of each template that has pods to run on this cluster's nodes. */
  public static List<Program> of(Subject subject) {
    List<Program> programs = subject.derive(All.class, Program::find).programs();
    Work.spend((long) STEPS_TO_LOOK_AT_ONE * programs.size());
    return programs;
  }

  private static All find(Subject subject) {
    Workload workload = subject.workload();
    List<Program> programs = new ArrayList<>();
    if (workload.definition().purpose() == WorkloadKind.Purpose.RUNS_PODS
        && !workload.definition().lifecycle().isFinished(workload.object())) {
      for (Template template : Template.of(subject)) {
        if (!template.isNeverUsed() && template.pod().label(Keys.OFFLOAD).isAbsent()) {
          template
              .spec()
              .get("containers")
              .items()
              .forEach(each -> programs.add(new Program(subject, template.set(), each)));
        }
      }
    }
    return new All(programs);
  }

  public Workload workload() {
    return subject.workload();
  }

  public PodSet set() {
    return set;
  }

  public Field container() {
    return container;
  }

  /** False if the container runs its image's own command, with no arguments. */
  boolean statesCommand() {
    return container.get("command").or(container.get("args")).isPresent();
  }

  /** Whether no unknown webhook may mend the pods. It costs some lookups, so ask last. */
  boolean staysAsWritten() {
    return PodMutators.find(set, workload(), subject.context()).isEmpty();
  }

  /**
   * Whether the command, its arguments or the variables hold any of these, which are in lower case.
   */
  public boolean mentions(String... parts) {
    String all = text();
    Work.spendOnText((long) parts.length * all.length());
    return Lists.any(Arrays.asList(parts), all::contains);
  }

  /** The command, its arguments and each variable as "name=value", in lower case. */
  String text() {
    if (text == null) {
      StringJoiner all = new StringJoiner(" ");
      written().forEach(word -> all.add(word.text()));
      all.add(setup.entrypoint(workload(), set, container).text());
      container
          .get("env")
          .items()
          .forEach(each -> all.add(each.get("name").text() + "=" + each.get("value").text()));
      text = all.toString().toLowerCase(Locale.ROOT);
    }
    return text;
  }

  /** The first few commands that start one of these programs. */
  List<Invocation> invocationsOf(Set<String> names) {
    List<Invocation> found = Lists.filter(invocations(), each -> names.contains(each.name()));
    return found.subList(0, Math.min(found.size(), MOST_INVOCATIONS));
  }

  public List<Invocation> invocations() {
    if (invocations == null) {
      Field entrypoint = setup.entrypoint(workload(), set, container);
      invocations =
          Lists.concat(own(), inScript(new Invocation.Word(entrypoint.text(), entrypoint)));
    }
    return invocations;
  }

  private List<Invocation> own() {
    List<Invocation.Word> words = written();
    if (container.get("command").items().isEmpty()
        && container.get("image").text().contains("vllm-openai")) {
      // The entrypoint of vLLM's own image is its server.
      return List.of(
          new Invocation(
              "vllm", Lists.concat(List.of(new Invocation.Word("serve", container)), words)));
    }
    Invocation command = Invocation.of(words);
    List<Invocation.Word> arguments = command.arguments();
    for (int i = 0; SHELLS.contains(command.name()) && i + 1 < arguments.size(); i++) {
      if (RUN_SCRIPT.matcher(arguments.get(i).text()).matches()) {
        return inScript(arguments.get(i + 1));
      }
    }
    return List.of(command);
  }

  private static List<Invocation> inScript(Invocation.Word script) {
    return Lists.map(
        ShellScript.commandsOf(script.text()),
        words -> Invocation.of(Lists.map(words, word -> new Invocation.Word(word, script.at()))));
  }

  private List<Invocation.Word> written() {
    return Lists.map(
        Lists.concat(container.get("command").items(), container.get("args").items()),
        item -> new Invocation.Word(item.text(), item));
  }

  /**
   * The value of a variable; empty if it has none, or one that only the running container knows.
   */
  Optional<Invocation.Word> variable(String name) {
    List<Field> own = Lists.filter(container.get("env").items(), each -> each.get("name").is(name));
    Field value = own.isEmpty() ? setup.variable(name, this) : own.get(own.size() - 1).get("value");
    boolean reassigned = Lists.any(written(), word -> word.text().contains(name + "="));
    return value.isAbsent() || reassigned
        ? Optional.empty()
        : Optional.of(new Invocation.Word(value.node().asText(), value));
  }

  /** The word, or the value of the variable that it consists of, if that is known. */
  Invocation.Word resolve(Invocation.Word word) {
    Invocation.Word value = word;
    for (int i = 0; i < MOST_INDIRECTIONS; i++) {
      Matcher reference = VARIABLE.matcher(value.text());
      if (reference.matches()) {
        value = variable(reference.group(1)).orElse(value);
      }
    }
    return value;
  }

  /** Empty unless the word is a number, or a variable that is known to hold one. */
  Optional<Size> sizeOf(Invocation.Word word) {
    Invocation.Word value = resolve(word);
    long number = Ordinals.parse(value.text()).orElse(0);
    // Three such numbers can be multiplied without overflow.
    return number < 1 || number > 1_000_000
        ? Optional.empty()
        : Optional.of(new Size(number, value.at()));
  }

  /** The GPUs that the container can use; empty if that cannot be known. */
  public OptionalLong gpus() {
    return VisibleGpus.of(container, set, subject);
  }
}
