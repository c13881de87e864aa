package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One member of an Ensemble, with its embedded YAML parsed.
 *
 * @param config the parsed YAML, whose paths lead into the string; absent if it could not be read
 */
public record EnsembleMember(Field source, Field config, Optional<Problem> problem) {

  /**
   * Why the YAML was not read.
   *
   * @param invalid false if it only passes Podmuster's limits
   */
  public record Problem(String why, boolean invalid) {}

  private static final int STEPS_PER_MEMBER = 100;

  /** The parser fails with an exception, whose stack trace is costly. */
  private static final int STEPS_PER_FAILURE = 1000;

  public static List<EnsembleMember> allOf(Field ensemble) {
    List<EnsembleMember> members = new ArrayList<>();
    long length = 0;
    List<Field> written = ensemble.get("spec", "members").items();
    for (Field member : written) {
      Work.spend(STEPS_PER_MEMBER);
      length += member.get("ensemble").text().length();
      members.add(
          length > EmbeddedYaml.MAX_LENGTH
              ? unread(
                  member,
                  "the members' YAML is longer than "
                      + EmbeddedYaml.MAX_LENGTH / 1024
                      + " KiB in all",
                  false)
              : read(member, written.size()));
    }
    return members;
  }

  private static EnsembleMember read(Field member, int members) {
    Field text = member.get("ensemble");
    try {
      return new EnsembleMember(
          member,
          Field.at(
              EmbeddedYaml.read(text.text(), members), text.path().into(text.path().toString())),
          Optional.empty());
    } catch (EmbeddedYaml.Unreadable e) {
      Work.spend(STEPS_PER_FAILURE);
      return unread(member, String.valueOf(e.getMessage()), e.invalid);
    }
  }

  private static EnsembleMember unread(Field member, String why, boolean invalid) {
    return new EnsembleMember(member, Field.ABSENT, Optional.of(new Problem(why, invalid)));
  }

  /** The spec of the member's MiniCluster, as written. */
  public Field cluster() {
    return source.get("minicluster", "spec");
  }

  public long size() {
    return cluster().get("size").numberOr(1);
  }

  public List<Field> rules() {
    return config.get("rules").items();
  }

  public boolean has(String action) {
    return rules().stream().anyMatch(rule -> rule.get("action", "name").is(action));
  }

  public boolean resizes() {
    return has("grow") || has("shrink");
  }

  /** The {@code minSize} that holds once Podmuster has filled in a missing one. */
  public long minSize() {
    long written = cluster().get("minSize").numberOr(0);
    if (written != 0) {
      return written;
    }
    return has("shrink") ? 1 : size();
  }

  /** The most pods that the member can have. */
  public long maxSize() {
    long written = cluster().get("maxSize").numberOr(0);
    return written == 0 ? size() : written;
  }
}
