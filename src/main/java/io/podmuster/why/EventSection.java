package io.podmuster.why;

import io.podmuster.json.Field;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The latest warning Events, one for each reason and kind of object. */
final class EventSection {
  private static final int MOST_SHOWN = 5;

  /** The controller records findings as Events; the tree has them fresh from the rules. */
  private static final String OWN_FINDING = "Finding";

  private EventSection() {}

  static List<Branch> describe(WorkloadState snapshot, Instant now) {
    Map<List<String>, List<Field>> alike =
        snapshot.events().stream()
            .filter(event -> event.get("type").is("Warning"))
            .filter(event -> !event.get("reason").is(OWN_FINDING))
            .collect(
                Collectors.groupingBy(
                    event ->
                        List.of(
                            event.get("reason").text(), event.get("involvedObject", "kind").text()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<Branch> lines =
        alike.values().stream().map(events -> Branch.leaf(line(events, now))).toList();
    return lines.isEmpty()
        ? List.of()
        : List.of(new Branch("Warning Events", Branch.atMost(MOST_SHOWN, lines, "reason")));
  }

  private static String line(List<Field> events, Instant now) {
    Field latest = events.get(0);
    Field object = latest.get("involvedObject");
    return "%s ago, %s %s: %s: %s%s"
        .formatted(
            Times.age(Duration.between(lastSeen(latest), now)),
            object.get("kind").text(),
            object.get("name").text(),
            latest.get("reason").text(),
            Texts.quote(latest.get("message").text()),
            events.size() > 1 ? " (and " + (events.size() - 1) + " more)" : "");
  }

  static Instant lastSeen(Field event) {
    Field time =
        event
            .get("series", "lastObservedTime")
            .or(event.get("lastTimestamp"))
            .or(event.get("eventTime"))
            .or(event.get("metadata", "creationTimestamp"));
    return Times.of(time);
  }
}
