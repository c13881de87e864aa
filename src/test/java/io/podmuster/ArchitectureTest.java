package io.podmuster;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.podmuster.json.Json;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .importUrl(Json.class.getProtectionDomain().getCodeSource().getLocation());

  private static final String[] CORE =
      Stream.of(
              "json",
              "text",
              "kube",
              "settings",
              "workload",
              "gang",
              "gate",
              "rules",
              "judge",
              "stamp",
              "admission",
              "offload.plan",
              "offload.pack",
              "manifest",
              "kueue",
              "offload.plan")
          .map(name -> "io.podmuster." + name + "..")
          .toArray(String[]::new);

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
  void onlyTheServerKnowsQuarkus() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.podmuster.server..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus.runtime..", "io.quarkus.arc..", "jakarta..")
        .check(SOURCE);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.podmuster.(*)..").should().beFreeOfCycles().check(SOURCE);
  }
}
