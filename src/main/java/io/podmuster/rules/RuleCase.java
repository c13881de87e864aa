package io.podmuster.rules;

import io.podmuster.model.Contribution;
import java.util.function.BiConsumer;

/**
 * One project's case of a rule that it does not own. Its findings bear that rule's id and severity.
 */
public record RuleCase(String rule, BiConsumer<Subject, Report> check) implements Contribution {}
