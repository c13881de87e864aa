package io.podmuster;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.podmuster.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .importUrl(Json.class.getProtectionDomain().getCodeSource().getLocation());

  /** Each layer may use only itself and those before it. */
  private static final List<String> LAYERS =
      List.of(
          "json text kube settings",
          "model",
          "rules stamp kueue fit gate.plan offload.plan offload.pack",
          "kinds schedulers",
          "judge admission manifest why plan status report",
          "repository kubeconfig cluster gate offload watchdog certs",
          "server cli training");

  private static final String[] CORE =
      LAYERS.stream()
          .limit(5)
          .flatMap(layer -> Stream.of(layer.split(" ")))
          .map(name -> "io.podmuster." + name + "..")
          .toArray(String[]::new);

  private static final String[] PROJECTS = {"io.podmuster.kinds..", "io.podmuster.schedulers.."};

  /**
   * The API groups and key prefixes of the projects. Kueue is no part of any one kind or scheduler.
   */
  private static final Pattern PROJECT_KEY =
      Pattern.compile(
          "\"[^\"\\s]*(leaderworkerset\\.|jobset\\.|ray\\.io|kubeflow\\.org/|flux-framework|volcano\\.sh|scheduling\\.(x-)?k8s\\.io/|run\\.ai|kai\\.scheduler|koordinator\\.sh|yunikorn\\.apache)");

  @Test
  void theCoreKnowsNoFrameworkNoHttpAndNoClient() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.quarkus..",
            "jakarta..",
            "io.vertx..",
            "io.netty..",
            "io.micrometer..",
            "java.net.http..",
            "io.fabric8..",
            "io.podmuster.cluster..")
        .check(SOURCE);
  }

  @Test
  void onlyTheServerAndItsTrainingKnowQuarkus() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.podmuster.server..", "io.podmuster.training..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus.runtime..", "io.quarkus.arc..", "jakarta..")
        .check(SOURCE);
  }

  @Test
  void generalCodeUsesNoKindAndNoScheduler() {
    noClasses()
        .that()
        .resideOutsideOfPackages(PROJECTS)
        .and()
        .doNotBelongToAnyOf(BuiltIns.class)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(PROJECTS)
        .check(SOURCE);
  }

  /**
   * The compiler copies a constant to where it is used, so the classes would not show this.
   * Deflation's dictionary only makes frequent strings shorter.
   */
  @Test
  void generalCodeNamesNoKindAndNoSchedulerAndNoneOfTheirKeys() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java/io/podmuster"))) {
      assertThat(
              files.filter(
                  file ->
                      Files.isRegularFile(file)
                          && !file.toString()
                              .matches(".*/(kinds/.*|schedulers/.*|BuiltIns.java|Deflation.java)")))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(Files.readString(file))
                      .as(file.toString())
                      .doesNotContain("io.podmuster.kinds.", "io.podmuster.schedulers.")
                      .doesNotContainPattern(PROJECT_KEY));
    }
  }

  @Test
  void aKindUsesNoOtherButKubernetesOwnAndThoseThatItIsBuiltOn() {
    slices()
        .matching("io.podmuster.kinds.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAPackage("..kinds.core"))
        .ignoreDependency(resideInAPackage("..kinds.trainer"), resideInAPackage("..kinds.jobset"))
        .ignoreDependency(resideInAPackage("..kinds.rbg"), resideInAPackage("..kinds.lws"))
        .ignoreDependency(resideInAPackage("..kinds.kserve"), resideInAPackage("..kinds.lws"))
        .check(SOURCE);
  }

  @Test
  void aSchedulerUsesNoKindAndNoOtherScheduler() {
    noClasses()
        .that()
        .resideInAPackage("..schedulers..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.podmuster.kinds..")
        .check(SOURCE);
    slices()
        .matching("io.podmuster.schedulers.(*)..")
        .should()
        .notDependOnEachOther()
        .check(SOURCE);
  }

  @Test
  void noLayerUsesALaterOne() {
    assertThat(
            SOURCE.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()))
                .map(Object::toString))
        .isEmpty();
  }

  /** That of the nearest package that has one; -1 outside Podmuster. */
  private static int layerOf(JavaClass type) {
    if (!type.getPackageName().startsWith("io.podmuster")) {
      return -1;
    }
    for (String name = type.getPackageName();
        name.contains(".");
        name = name.substring(0, name.lastIndexOf('.'))) {
      for (int layer = 0; layer < LAYERS.size(); layer++) {
        if (List.of(LAYERS.get(layer).split(" ")).contains(name.replace("io.podmuster.", ""))) {
          return layer;
        }
      }
    }
    return LAYERS.size() - 1;
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.podmuster.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void eachPackageSaysWhatItHoldsAndEachNameMeansOneClass() throws IOException {
    try (Stream<Path> walk = Files.walk(Path.of("src/main/java"))) {
      List<Path> files = walk.filter(Files::isRegularFile).toList();

      assertThat(files)
          .allSatisfy(file -> assertThat(file.resolveSibling("package-info.java")).exists());
      assertThat(
              files.stream()
                  .map(file -> file.getFileName().toString())
                  .filter(name -> !name.equals("package-info.java")))
          .doesNotHaveDuplicates();
    }
  }
}
