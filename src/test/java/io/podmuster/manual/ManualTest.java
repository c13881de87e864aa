package io.podmuster.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
  /** A link to a file, and on the next line a code block. */
  private static final Pattern SHOWN_FILE =
      Pattern.compile("(?ms)^\\[`examples/[^`]+`]\\(([^)]+)\\)\n```yaml\n(.*?)^```$");

  private static final Pattern MENTIONED_PAGE = Pattern.compile("docs/[\\w/-]+\\.md(#[\\w-]+)?");

  static List<Page> pages() throws IOException {
    return Page.all();
  }

  static List<Page> pagesWithAnExample() throws IOException {
    return Page.all().stream()
        .filter(page -> page.path().startsWith("docs/kinds") || page.path().startsWith("README.md"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyRelativeLinkLeadsToAFileAndAHeading(Page page) {
    assertThat(page.relativeLinks()).filteredOn(link -> !resolves(page, link)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pagesWithAnExample")
  void anExampleIsShownAsItsFileHasItAndGetsNoFinding(Page page) throws IOException {
    List<MatchResult> examples = SHOWN_FILE.matcher(page.text()).results().toList();

    assertThat(examples).isNotEmpty();
    for (MatchResult example : examples) {
      Path file = page.path().resolveSibling(example.group(1));
      assertThat(example.group(2)).isEqualTo(Files.readString(file));
      Run check = Run.podmuster("check", "--strict", file.toString());
      assertThat(check.exit()).as(check.out()).isZero();
    }
  }

  @Test
  void everyPageThatAMessageOrTheChartMentionsExists() throws IOException {
    List<String> mentions = new ArrayList<>();
    for (String folder : List.of("src/main/java", "kubernetes/chart")) {
      try (Stream<Path> files = Files.walk(Path.of(folder))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          MENTIONED_PAGE
              .matcher(Files.readString(file))
              .results()
              .map(MatchResult::group)
              .forEach(mentions::add);
        }
      }
    }

    Page atTheTop = new Page(Path.of("README.md"));
    assertThat(mentions).isNotEmpty().filteredOn(link -> !resolves(atTheTop, link)).isEmpty();
  }

  private static boolean resolves(Page page, String link) {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1 || new Page(target).anchors().contains(parts[1]));
  }
}
