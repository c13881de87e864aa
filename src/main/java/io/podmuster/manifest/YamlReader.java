package io.podmuster.manifest;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/** Reads a stream of YAML documents. After one that is broken it goes on with the next. */
final class YamlReader {
  private final SourceText source;
  private final YamlInput input;
  private final List<Document> documents = new ArrayList<>();
  private final List<InputProblem> unreadable = new ArrayList<>();
  private final YamlComposer.Allowance aliases;
  private int documentStart;

  static {
    // kubectl takes this escape, which YAML does not have.
    ScannerImpl.ESCAPE_REPLACEMENTS.put('\'', "'");
  }

  private YamlReader(SourceText source) {
    this.source = source;
    this.input = new YamlInput(source.text());
    this.aliases =
        new YamlComposer.Allowance(InputLimits.ALIAS_BYTES + 2L * source.text().length());
  }

  static Documents read(SourceText source) {
    YamlReader reader = new YamlReader(source);
    for (int start = 0; start >= 0; ) {
      start = reader.readFrom(start) ? -1 : reader.nextSeparator();
    }
    return new Documents(reader.documents, reader.unreadable);
  }

  /** True if it reached the end of the text. */
  private boolean readFrom(int start) {
    documentStart = start;
    input.restartAt(start);
    try {
      Parser parser = new ParserImpl(input, new LoaderOptions());
      parser.getEvent();
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        documentStart = parser.getEvent().getEndMark().getIndex();
        Document document = new YamlComposer(source, parser, aliases).document();
        parser.getEvent();
        // Text that is left over is cut off from the document above it, which is then not whole.
        parser.peekEvent();
        if (!document.tree().isNull()) {
          documents.add(document);
        }
      }
      return true;
    } catch (UnreadableDocumentException e) {
      unreadable.add(e.in(source));
    } catch (MarkedYAMLException e) {
      unreadable.add(explain(e).in(source));
    } catch (YAMLException | IllegalArgumentException e) {
      // The scanner lets the JDK's own complaint about a bad escape through.
      unreadable.add(
          new UnreadableDocumentException(
                  input.getIndex(), "This is not valid YAML: " + e.getMessage() + ".")
              .in(source));
    }
    return false;
  }

  private int nextSeparator() {
    int newline = source.text().indexOf("\n---", documentStart);
    return newline < 0 ? -1 : newline + 1;
  }

  private UnreadableDocumentException explain(MarkedYAMLException e) {
    String context = Objects.requireNonNullElse(e.getContext(), "");
    // What is never closed shows at the end of the document, far from its cause.
    boolean unclosed =
        context.contains("simple key")
            || context.contains("quoted scalar")
            || context.contains("flow");
    Mark mark = unclosed && e.getContextMark() != null ? e.getContextMark() : e.getProblemMark();
    int offset = mark == null ? input.getIndex() : mark.getIndex();
    Location at = new Location(source, offset, offset);
    if (at.onwards(1).equals("\t")) {
      return new UnreadableDocumentException(
          offset,
          at.onwards(200).isBlank()
              ? "This blank line holds a tab, which kubectl refuses here. Empty the line."
              : "YAML cannot be indented with tabs. Use spaces.");
    }
    if (at.onwards(3).equals("```")) {
      return new UnreadableDocumentException(
          offset, "This is a Markdown code fence, not YAML. Remove the line.");
    }
    // The scanner takes it for a letter, and stumbles only on the next line.
    int nearby = Math.max(source.startOf(Math.max(1, at.line() - 1)), at.start() - 200);
    int noBreakSpace = source.text().substring(nearby, at.start()).lastIndexOf('\u00A0');
    if (noBreakSpace >= 0) {
      return new UnreadableDocumentException(nearby + noBreakSpace, YamlComposer.NO_BREAK_SPACE);
    }

    String problem =
        e.getProblem().contains("'<block ") && context.contains("block")
            ? "this line is not indented like the ones it belongs with"
            : e.getProblem() + (context.isEmpty() ? "" : " " + context);
    return new UnreadableDocumentException(offset, "This is not valid YAML: " + problem + ".");
  }
}
