package io.podmuster.kinds.volcanojob;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.program.Program;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.TreeSet;

final class IdlePlugin extends Rule {
  /** Where the plugin svc mounts a file of host names for each task. */
  private static final String HOST_FILES = "/etc/volcano/";

  IdlePlugin() {
    super(
        "volcano.plugin-setting",
        Severity.WARN,
        "A Volcano Job names a plugin or an argument that Volcano does not know, gives the PyTorch plugin no master, or reads host files that no plugin writes.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload job = subject.workload();
    if (!job.is(VolcanoJobs.JOB)) {
      return;
    }
    Plugins plugins = Plugins.of(job.spec());
    plugins.all().entries().forEach((name, arguments) -> checkPlugin(plugins, name, report));
    String master = plugins.taskFor("pytorch", "master");
    if (plugins.has("pytorch") && job.podSet(master).isEmpty()) {
      report.add(
          plugins.all().key("pytorch"),
          "The job has no task \"%s\", so the plugin sets none of MASTER_ADDR, WORLD_SIZE and RANK."
              .formatted(master),
          "Give the plugin the argument --master=NAME, with the name of the task of rank 0.");
    }
    if (!plugins.makeService()) {
      Lists.first(Program.of(subject), IdlePlugin::readsHostFiles)
          .ifPresent(
              program ->
                  report.add(
                      plugins.all(),
                      "Task %s reads host names from %s, which only the plugin svc provides."
                          .formatted(program.set().role(), HOST_FILES),
                      "Add \"svc: []\" to the plugins."));
    }
  }

  private static void checkPlugin(Plugins plugins, String name, Report report) {
    List<String> options = Plugins.OPTIONS.get(name);
    Field unread = plugins.argumentsOf(name).unread();
    if (options == null) {
      // Vendors' builds of Volcano have plugins of their own.
      NearNames.nearest(name, new TreeSet<>(Plugins.OPTIONS.keySet()))
          .ifPresent(
              meant ->
                  report.add(
                      plugins.all().key(name),
                      "Volcano has no plugin \"%s\", and refuses a job that names one that it lacks."
                          .formatted(name),
                      "Rename it to %s.".formatted(meant)));
    } else if (!options.isEmpty() && !unread.text().isEmpty()) {
      report.add(
          unread,
          "The plugin %s knows no argument \"%s\", so it ignores this one and all that follow."
              .formatted(name, unread.text()),
          "Write each as an item of its own, from: --%s.".formatted(String.join(", --", options)));
    }
  }

  private static boolean readsHostFiles(Program program) {
    return program.mentions(HOST_FILES)
        && program.mentions(".host")
        && !Lists.any(
            program.container().get("volumeMounts").items(),
            mount -> mount.get("mountPath").text().startsWith("/etc"));
  }

  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
