package io.podmuster.cli;

import io.podmuster.judge.Catalogue;
import io.podmuster.model.Context;
import io.podmuster.report.RuleListing;
import io.podmuster.report.RuleReference;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Rule;
import io.podmuster.rules.TooLarge;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "rules",
    description = "List the rules, or show one with its examples.",
    sortOptions = false)
final class RulesCommand implements Callable<Integer> {
  enum Output {
    TEXT,
    JSON,
    MARKDOWN
  }

  @Parameters(arity = "0..1", paramLabel = "ID", description = "A rule, or a family such as dra.")
  private String id = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (default), json or markdown.")
  private Output output = Output.TEXT;

  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    PrintWriter out = command.commandLine().getOut();
    Context context = config.loadForJudging(command.commandLine().getErr());
    Catalogue catalogue = Catalogue.of(context.registry());
    RuleListing listing = new RuleListing(context, out);
    List<Rule> rules = chosen(catalogue);
    switch (output) {
      case TEXT -> catalogue.rule(id).ifPresentOrElse(listing::details, () -> listing.table(rules));
      case JSON -> listing.json(rules);
      case MARKDOWN -> out.append(RuleReference.markdown(rules, context.registry()));
    }
    return ExitCode.PASSED;
  }

  private List<Rule> chosen(Catalogue catalogue) {
    List<Rule> rules =
        catalogue.rules().stream()
            .filter(rule -> id.isEmpty() || rule.id().equals(id) || rule.id().startsWith(id + "."))
            .sorted(Comparator.comparing(Rule::id))
            .toList();
    if (id.equals(TooLarge.ID)) {
      throw new CommandException(
          id
              + " is no rule: it marks an object that is too large to judge. docs/policy.md has its limits and severity.");
    }
    if (rules.isEmpty()) {
      List<String> ids = catalogue.rules().stream().map(Rule::id).toList();
      throw new CommandException(
          "there is no rule \""
              + id
              + "\". "
              + NearNames.didYouMean(id, ids)
              + "'podmuster rules' lists them all.");
    }
    return rules;
  }
}
