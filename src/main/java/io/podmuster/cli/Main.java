package io.podmuster.cli;

import io.podmuster.cluster.ApiException;
import io.podmuster.settings.SettingsException;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point. Each command is a {@code Callable<Integer>} that returns an {@link ExitCode}
 * code.
 */
public final class Main {
  static final String VERSION = "0.1.0";

  private Main() {}

  /** In the order of the help text. */
  private static Map<String, Class<?>> commands() {
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    commands.put("serve", ServeCommand.class);
    commands.put("check", CheckCommand.class);
    commands.put("plan", PlanCommand.class);
    commands.put("snapshot", SnapshotCommand.class);
    commands.put("audit", AuditCommand.class);
    commands.put("why", WhyCommand.class);
    commands.put("status", StatusCommand.class);
    commands.put("rules", RulesCommand.class);
    commands.put("release", ReleaseCommand.class);
    commands.put("logs", LogsCommand.class);
    commands.put("drain", DrainCommand.class);
    commands.put("completion", CompletionCommand.class);
    commands.put("version", VersionCommand.class);
    commands.put("help", HelpCommand.class);
    return commands;
  }

  public static void main(String[] args) {
    configure();
    System.exit(
        run(
            new PrintWriter(System.out, true, StandardCharsets.UTF_8),
            new PrintWriter(System.err, true, StandardCharsets.UTF_8),
            args));
  }

  /** Must come before any logger or command is made. */
  public static void configure() {
    // JBoss's log manager is on the class path, and complains on standard error unless it is used.
    System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
    // Spares picocli its search for Groovy, JDBC and java.time types, which no option uses.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
  }

  /** Runs one command line and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine podmuster = new CommandLine(root());
    Map<String, Class<?>> commands = commands();
    // Reflecting on a command loads its classes, so the ones that are not called stay out.
    if (args.length > 0 && commands.containsKey(args[0]) && !args[0].equals("help")) {
      commands.keySet().retainAll(Set.of(args[0]));
    }
    commands.forEach((name, command) -> podmuster.addSubcommand(name, new CommandLine(command)));
    try {
      if (args.length > 0 && args[0].equals(CompletionCommand.QUERY)) {
        CompletionCommand.answer(
            podmuster.getCommandSpec(), List.of(args).subList(1, args.length), out);
        return ExitCode.PASSED;
      }
      return podmuster
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setOverwrittenOptionsAllowed(true)
          .setParameterExceptionHandler((problem, unused) -> badUsage(problem, err))
          .setExecutionExceptionHandler((problem, command, parsed) -> failed(problem, err))
          .execute(args.length == 0 ? new String[] {"--help"} : args);
    } catch (OutOfMemoryError | StackOverflowError problem) {
      // Left to the JVM this would be exit code 1, which means "denied".
      return failed(problem, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static CommandSpec root() {
    CommandSpec root = CommandSpec.create().name("podmuster").version("podmuster " + VERSION);
    root.addOption(
        OptionSpec.builder("-h", "--help")
            .usageHelp(true)
            .scopeType(ScopeType.INHERIT)
            .description("Show this help.")
            .build());
    root.addOption(
        OptionSpec.builder("--version").versionHelp(true).description("Show the version.").build());
    root.usageMessage()
        .description("Admission control for Kubernetes workloads whose pods must start together.")
        .synopsisSubcommandLabel("COMMAND")
        .footer("%nExit codes: 0 passed, 1 denied, 2 bad usage or unreadable input.");
    return root;
  }

  private static int badUsage(ParameterException problem, PrintWriter err) {
    err.println("podmuster: " + problem.getMessage());
    UnmatchedArgumentException.printSuggestions(problem, err);
    err.println("See '" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.UNUSABLE;
  }

  private static int failed(Throwable problem, PrintWriter err) {
    boolean expected =
        problem instanceof CommandException
            || problem instanceof SettingsException
            || problem instanceof ApiException;
    err.println(
        "podmuster: " + Printable.of(String.valueOf(expected ? problem.getMessage() : problem)));
    if (System.getenv("PODMUSTER_DEBUG") != null) {
      problem.printStackTrace(err);
    }
    return ExitCode.UNUSABLE;
  }
}
