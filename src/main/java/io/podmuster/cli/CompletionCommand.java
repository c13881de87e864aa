package io.podmuster.cli;

import io.podmuster.BuiltIns;
import io.podmuster.judge.Catalogue;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Rule;
import io.podmuster.settings.Settings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print the script that completes commands and options in a shell.")
final class CompletionCommand implements Callable<Integer> {
  /** The hidden command that the scripts, and kubectl, ask. */
  static final String QUERY = "__complete";

  enum Shell {
    BASH(
        """
        _podmuster() {
          local IFS=$'\\n'
          COMPREPLY=($(podmuster __complete "${COMP_WORDS[@]:1:COMP_CWORD}" | grep -v '^:'))
        }
        complete -o default -F _podmuster podmuster
        """),
    ZSH(
        """
        #compdef podmuster
        _podmuster() {
          local -a found
          found=(${(f)"$(podmuster __complete "${(@)words[2,CURRENT]}" | grep -v '^:')"})
          if (( $#found )); then compadd -a found; else _files; fi
        }
        compdef _podmuster podmuster
        """),
    FISH(
        """
        complete -c podmuster -a '(podmuster __complete (commandline -opc)[2..] (commandline -ct | string collect -a) | string match -v ":*")'
        """);

    private final String script;

    Shell(String script) {
      this.script = script;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(paramLabel = "SHELL", description = "bash, zsh or fish.")
  private Shell shell = Shell.BASH;

  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    command.commandLine().getOut().append(shell.script);
    return ExitCode.PASSED;
  }

  /**
   * Prints what the last word may become, and then kubectl's directive: 4 for no files, 0 to offer
   * them.
   */
  static void answer(CommandSpec root, List<String> words, PrintWriter out) {
    String typed = words.isEmpty() ? "" : words.get(words.size() - 1);
    List<String> found =
        Lists.filter(candidates(root, words, typed), each -> each.startsWith(typed));
    found.forEach(out::println);
    out.println(found.isEmpty() ? ":0" : ":4");
  }

  private static List<String> candidates(CommandSpec root, List<String> words, String typed) {
    if (words.size() < 2 || words.get(0).equals("help")) {
      return List.copyOf(root.subcommands().keySet());
    }
    CommandLine called = root.subcommands().get(words.get(0));
    if (called == null) {
      return List.of();
    }
    CommandSpec spec = called.getCommandSpec();
    OptionSpec open = spec.optionsMap().get(words.get(words.size() - 2));
    if (open != null && open.arity().min() > 0) {
      return valuesOf(open);
    }
    if (typed.startsWith("-")) {
      return spec.options().stream()
          .filter(option -> !option.hidden())
          .flatMap(option -> Stream.of(option.names()))
          .sorted()
          .toList();
    }
    if (spec.userObject() instanceof RulesCommand) {
      return Lists.map(Catalogue.of(BuiltIns.registry(Settings.DEFAULTS)).rules(), Rule::id);
    }
    return spec.positionalParameters().stream().flatMap(each -> valuesOf(each).stream()).toList();
  }

  private static List<String> valuesOf(ArgSpec argument) {
    List<String> values = new ArrayList<>();
    if (argument.completionCandidates() != null) {
      argument.completionCandidates().forEach(value -> values.add(value.toLowerCase(Locale.ROOT)));
    }
    return values;
  }
}
