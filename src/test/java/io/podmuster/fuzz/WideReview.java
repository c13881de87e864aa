package io.podmuster.fuzz;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.admission.Review;
import io.podmuster.admission.ReviewReader;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.admission.Verdict;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Work;
import io.podmuster.kube.Lists;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.Webhooks;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A review of at most 128 KiB, made by widening a rule's example or a pod. */
public record WideReview(String name, Seed seed, Supplier<byte[]> body) {
  public static final int BYTES = 128 << 10;

  /** What a review cost on one webhook, from its bytes to those of its answer. */
  public record Cost(Verdict verdict, long steps) {}

  /** Each place of each seed, filled in each way. */
  public static Stream<WideReview> ofOnePlace() {
    return seeds()
        .flatMap(
            seed ->
                Widener.places(seed.object()).stream()
                    .filter(WideReview::keepsKind)
                    .flatMap(
                        place ->
                            Stream.of(Widener.Filling.values())
                                .map(
                                    filling -> of(seed, List.of(place), List.of(filling), false))));
  }

  /** Two or three places at once, which shows work that is their product; a third are updates. */
  public static Stream<WideReview> ofSeveralPlaces(int perSeed) {
    SplittableRandom random = new SplittableRandom(1);
    Mangler mangler = new Mangler(random::nextInt);
    return seeds().flatMap(seed -> Stream.generate(() -> drawn(seed, mangler)).limit(perSeed));
  }

  static WideReview drawn(Seed seed, Mangler mangler) {
    List<JsonPointer> all = Lists.filter(Widener.places(seed.object()), WideReview::keepsKind);
    List<JsonPointer> places = new ArrayList<>();
    List<Widener.Filling> fillings = new ArrayList<>();
    for (int left = mangler.oneIn(3) ? 3 : 2; left > 0; left--) {
      places.add(mangler.pick(all));
      fillings.add(mangler.pick(List.of(Widener.Filling.values())));
    }
    return of(seed, places, fillings, mangler.oneIn(3));
  }

  private static Stream<Seed> seeds() {
    return Seed.ALL.stream().distinct();
  }

  private static boolean keepsKind(JsonPointer place) {
    return !Set.of("/apiVersion", "/kind").contains(place.toString());
  }

  private static WideReview of(
      Seed seed, List<JsonPointer> places, List<Widener.Filling> fillings, boolean isUpdate) {
    return new WideReview(
        "%s %s %s %s"
            .formatted(
                isUpdate ? "update" : "create",
                seed.object().get("kind").asText(),
                places,
                fillings),
        seed,
        () -> {
          JsonNode object = seed.object().deepCopy();
          int copies = isUpdate ? 2 : 1;
          // The envelope repeats the name.
          copies += places.toString().contains("/metadata/name") ? 1 : 0;
          int room = (BYTES - 1024) / copies - Json.bytes(object).length;
          for (int i = 0; i < places.size(); i++) {
            Widener.widen(object, places.get(i), fillings.get(i), room / places.size());
          }
          if (!isUpdate) {
            return ReviewWriter.requestToCreate(object, Fixtures.NAMESPACE);
          }
          ObjectNode before = object.deepCopy();
          if (before.get("metadata") instanceof ObjectNode metadata) {
            metadata.putObject("annotations").put("edition", "first");
          }
          return Json.bytes(Reviews.toUpdate(before, object));
        });
  }

  /** A review of the last object of a manifest, with the default settings. */
  public static WideReview of(String name, String manifest) {
    Seed seed = Seed.of(manifest, "", manifest);
    return new WideReview(
        name, seed, () -> ReviewWriter.requestToCreate(seed.object(), Fixtures.NAMESPACE));
  }

  public Cost validate(byte[] bytes) {
    return cost(
        bytes,
        review ->
            new Webhooks(seed.settings(), seed.cluster())
                .validating()
                .review(review)
                .toCompletableFuture()
                .join());
  }

  public Cost mutate(byte[] bytes) {
    return cost(bytes, new Webhooks(seed.settings(), seed.cluster()).mutating()::review);
  }

  private static Cost cost(byte[] bytes, Function<Review, Verdict> webhook) {
    Review review = ReviewReader.read(bytes, bytes.length).review();
    Work work = Work.on(Field.of(review.object()), Field.of(review.oldObject()));
    Verdict verdict = work.get(() -> webhook.apply(review));
    ReviewWriter.write(review, verdict);
    return new Cost(verdict, Stream.of(Work.Share.values()).mapToLong(work::spent).sum());
  }
}
