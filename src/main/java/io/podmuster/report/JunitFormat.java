package io.podmuster.report;

import io.podmuster.json.FieldPath;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Finding;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** JUnit XML: a test case for each object, and one for each problem with an input. */
final class JunitFormat {
  private enum Result {
    PASSED("system-out"),
    FAILED("failure"),
    UNREADABLE("error");

    final String element;

    Result(String element) {
      this.element = element;
    }
  }

  private record Case(String file, String name, Result result, String message, String details) {}

  private JunitFormat() {}

  static void write(RunOutcome outcome, PrintWriter out) {
    List<Case> cases = new ArrayList<>();
    outcome.judged().forEach(object -> cases.add(caseOf(object, outcome)));
    for (InputProblem problem : outcome.problems()) {
      Result result =
          problem.fatal()
              ? Result.UNREADABLE
              : outcome.fails(problem) ? Result.FAILED : Result.PASSED;
      cases.add(
          new Case(
              problem.at().file(),
              problem.at().toString(),
              result,
              problem.message(),
              Printable.of(problem.message())));
    }
    for (RunOutcome.Unread unread : outcome.unread()) {
      cases.add(
          new Case(
              "cluster",
              unread.resource(),
              Result.UNREADABLE,
              unread.message(),
              Printable.of(unread.message())));
    }
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartDocument("UTF-8", "1.0");
      start(xml, "testsuites", 0);
      counts(xml, cases);
      start(xml, "testsuite", 1);
      counts(xml, cases);
      for (Case each : cases) {
        testCase(xml, each);
      }
      start(xml, "system-out", 2);
      xml.writeCharacters(
          Stream.concat(Summary.omissions(outcome).stream(), Stream.of(Summary.totals(outcome)))
              .collect(Collectors.joining("\n")));
      xml.writeEndDocument();
      xml.flush();
      out.append('\n');
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Case caseOf(JudgedObject object, RunOutcome outcome) {
    StringJoiner details = new StringJoiner("\n");
    List<Finding> findings = object.findings();
    for (Finding finding : findings) {
      String where = object.locate(finding.field()).map(at -> at + ": ").orElse("");
      details.add(
          Printable.of(
              where
                  + SeverityLabel.of(finding)
                  + ": "
                  + finding.message()
                  + " ["
                  + finding.rule()
                  + "]"));
      details.add(Printable.of("  at: " + finding.field()));
      details.add(Printable.of("  fix: " + finding.fix()));
    }
    Optional<Finding> failure = findings.stream().filter(outcome::fails).findFirst();
    return new Case(
        object.locate(FieldPath.ROOT).map(Location::file).orElse("cluster"),
        object.title(),
        failure.isPresent() ? Result.FAILED : Result.PASSED,
        failure.map(Finding::message).orElse(""),
        details.toString());
  }

  private static void testCase(XMLStreamWriter xml, Case each) throws XMLStreamException {
    start(xml, "testcase", 2);
    xml.writeAttribute("classname", Printable.of(each.file));
    xml.writeAttribute("name", Printable.of(each.name));
    if (!each.details.isEmpty()) {
      start(xml, each.result.element, 3);
      if (each.result != Result.PASSED) {
        xml.writeAttribute("message", Printable.of(each.message));
      }
      xml.writeCharacters(each.details);
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static void counts(XMLStreamWriter xml, List<Case> cases) throws XMLStreamException {
    xml.writeAttribute("name", "podmuster");
    xml.writeAttribute("tests", Integer.toString(cases.size()));
    xml.writeAttribute(
        "failures",
        Long.toString(cases.stream().filter(each -> each.result == Result.FAILED).count()));
    xml.writeAttribute(
        "errors",
        Long.toString(cases.stream().filter(each -> each.result == Result.UNREADABLE).count()));
  }

  private static void start(XMLStreamWriter xml, String element, int depth)
      throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeStartElement(element);
  }
}
