package io.podmuster.cluster;

import static io.podmuster.testing.FakeApiServer.Verb.LIST;
import static io.podmuster.testing.FakeApiServer.Verb.WATCH;
import static io.podmuster.testing.Fixtures.NAMESPACE;
import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.cluster.Informer.State;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.settings.Settings;
import io.podmuster.testing.FakeApiServer;
import io.podmuster.testing.FakeApiServer.Fault;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an informer says, and what its listeners hear, while the API server fails. */
class ListAndWatchTest {
  private static final Kind KIND = Kinds.LOCAL_QUEUE;

  @RegisterExtension final FakeApiServer api = FakeApiServer.withShortWatches();

  private final ManualClock clock = new ManualClock();
  private final Informer informer =
      new Informer(Selection.of(KIND), new CacheBudget(1 << 20), REGISTRY);
  private final List<String> heard = new ArrayList<>();
  private boolean othersAreWatched;
  private ListAndWatch loop;

  @BeforeEach
  void start() {
    api.installCrd(KIND);
    create("a");
    informer.subscribe(
        (before, after) ->
            heard.add((after.isPresent() ? "+" : "-") + Meta.name(after.or(before))));
    loop =
        new ListAndWatch(
            api.client(),
            informer,
            REGISTRY,
            () -> Settings.DEFAULTS,
            () -> othersAreWatched,
            clock);
  }

  private void create(String name) {
    api.put(KIND, Fixtures.tree("metadata: {name: %s}".formatted(name)));
  }

  private void steps(int count) {
    for (int i = 0; i < count; i++) {
      loop.step();
    }
  }

  private void keepTryingFor(Duration time) {
    loop.step();
    clock.advance(time);
    loop.step();
  }

  @Test
  void eachWatchGoesOnWhereTheLastOneEnded() {
    loop.step();
    create("b");
    api.remove(KIND, "a");

    steps(2);

    assertThat(heard).containsExactly("+a", "+b", "-a");
    assertThat(api.calls(LIST, KIND)).hasSize(1);
    assertThat(api.calls(WATCH, KIND))
        .extracting(query -> query.get("resourceVersion"))
        .containsExactly("1", "1", "3");
  }

  @Test
  void anExpiredWatchIsMendedByAListThatReportsWhatWasMissed() {
    loop.step();
    api.fail(KIND, Fault.okWith("{\"type\": \"ERROR\", \"object\": {\"code\": 410}}"), WATCH);
    loop.step();
    api.remove(KIND, "a");
    create("b");
    api.recover();

    loop.step();

    assertThat(heard).containsExactly("+a", "+b", "-a");
    assertThat(api.calls(LIST, KIND)).hasSize(2);
    assertThat(informer.expirations()).isEqualTo(1);
  }

  @Test
  void aWatchThatBreaksWithinAnEventLosesNothing() {
    loop.step();
    create("b");
    api.fail(KIND, Fault.okWith("{\"type\": \"ADDED\", \"object\": {\"meta"), WATCH);
    loop.step();
    api.recover();

    loop.step();

    assertThat(heard).containsExactly("+a", "+b");
    assertThat(api.calls(LIST, KIND)).hasSize(1);
  }

  @Test
  void aListThatBreaksOffRemovesNothing() {
    api.fail(KIND, Fault.status(500), WATCH);
    loop.step();
    api.fail(KIND, Fault.okWith("{\"items\": ["), LIST);

    loop.step();

    assertThat(api.calls(LIST, KIND)).hasSize(2);
    assertThat(heard).containsExactly("+a");
    assertThat(informer.get(NAMESPACE, "a").found()).isPresent();
  }

  @Test
  void aFirstListThatFailsForASecondMakesTheKindUnknown() {
    api.fail(KIND, Fault.status(500), LIST);
    keepTryingFor(Duration.ofMillis(999));
    assertThat(informer.state()).isEqualTo(State.STARTING);

    keepTryingFor(Duration.ofMillis(1));

    assertThat(informer.get(NAMESPACE, "a"))
        .isEqualTo(
            new Lookup.Unknown("localqueues.kueue.x-k8s.io cannot be listed: refused with 500"));
    assertThat(informer.list(NAMESPACE)).isEmpty();
    assertThat(informer.served()).isEqualTo(Served.YES);
  }

  @Test
  void aCopyOutlastsFifteenSecondsOfErrorsAndReturnsWithTheServer() {
    loop.step();
    api.fail(KIND, Fault.status(503), LIST, WATCH);
    keepTryingFor(Duration.ofSeconds(14));
    assertThat(informer.get(NAMESPACE, "a").found()).isPresent();
    keepTryingFor(Duration.ofSeconds(1));
    assertThat(informer.state()).isEqualTo(State.FAILING);

    api.recover();
    loop.step();

    assertThat(informer.get(NAMESPACE, "a").found()).isPresent();
    assertThat(heard).containsExactly("+a");
  }

  @Test
  void aCopyStaysGoodWhileTheServerAnswersNobody() {
    loop.step();
    api.fail(KIND, Fault.NO_ANSWER, LIST, WATCH);

    keepTryingFor(Duration.ofHours(1));

    assertThat(informer.get(NAMESPACE, "a").found()).isPresent();
  }

  @Test
  void aKindThatAloneGetsNoAnswerBecomesUnknown() {
    loop.step();
    othersAreWatched = true;
    api.fail(KIND, Fault.NO_ANSWER, LIST, WATCH);

    keepTryingFor(Duration.ofSeconds(15));

    assertThat(informer.state()).isEqualTo(State.FAILING);
  }

  @Test
  void aRightThatNeverWorkedIsMissingAtTheSecondDenial() {
    api.fail(KIND, Fault.status(403), LIST);
    loop.step();
    assertThat(informer.state()).isEqualTo(State.STARTING);

    loop.step();

    assertThat(informer.get(NAMESPACE, "a"))
        .isEqualTo(new Lookup.Unknown("Podmuster may not watch localqueues.kueue.x-k8s.io"));
    assertThat(loop.pause()).isEqualTo(Duration.ofSeconds(15));
  }

  @Test
  void aRightThatHasWorkedOutlastsTheDenialsOfARestartingServer() {
    loop.step();
    api.fail(KIND, Fault.status(403), LIST, WATCH);
    steps(8);
    assertThat(informer.state()).isEqualTo(State.SYNCED);

    loop.step();

    assertThat(informer.state()).isEqualTo(State.FORBIDDEN);
  }

  @Test
  void aThrottledWatchWaitsAsAskedAndNeedsNoNewList() {
    api.fail(KIND, Fault.retryAfter(30), WATCH);
    loop.step();
    assertThat(loop.pause()).isEqualTo(Duration.ofSeconds(30));

    api.recover();
    loop.step();

    assertThat(loop.pause()).isLessThanOrEqualTo(Duration.ofMillis(100));
    assertThat(api.calls(LIST, KIND)).hasSize(1);
  }

  @Test
  void aListThatTimesOutAsksForSmallerPages() {
    api.fail(KIND, Fault.status(504), LIST);

    steps(4);

    assertThat(api.calls(LIST, KIND))
        .extracting(query -> query.get("limit"))
        .containsExactly("500", "100", "20", "20");
  }

  @Test
  void aRemovedCrdEmptiesTheCopyAndEndsTheLoop() {
    loop.step();
    api.removeCrd(KIND);

    assertThat(List.of(loop.step(), loop.step())).containsExactly(true, false);
    assertThat(informer.served()).isEqualTo(Served.NO);
    assertThat(heard).containsExactly("+a", "-a");
  }
}
