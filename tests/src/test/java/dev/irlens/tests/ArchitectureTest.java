package dev.irlens.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.irlens.model.diagnostic.Code;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What each part must not know. Maven keeps the arrows between the modules themselves. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              com.tngtech.archunit.core.importer.ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(
              "dev.irlens.model", "dev.irlens.passes", "dev.irlens.codegen", "dev.irlens.server");

  @Test
  void onlyOnePackageKnowsLspAndOneKnowsXtext() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..server.lsp")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.eclipse.lsp4j..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackages("..model.syntax", "..model.xtext..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.eclipse.xtext..", "org.eclipse.emf..")
        .check(PRODUCT);
  }

  @Test
  void theModelKnowsNoFilesAndOnlyTheToolPackageStartsProcesses() {
    noClasses()
        .that()
        .resideInAPackage("..model..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.nio.file..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackage("..passes.tool")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(ProcessBuilder.class)
        .check(PRODUCT);
  }

  @Test
  void targetsDoNotKnowEachOtherAndTheServerHasNoCycles() {
    for (var family : List.of("amdgpu", "nvptx", "cpu")) {
      noClasses()
          .that()
          .resideOutsideOfPackages("..codegen." + family, "dev.irlens.codegen")
          .should()
          .dependOnClassesThat()
          .resideInAPackage("..codegen." + family)
          .check(PRODUCT);
    }
    slices().matching("dev.irlens.server.(*)").should().beFreeOfCycles().check(PRODUCT);
    slices().matching("dev.irlens.passes.(*)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theManualHasTheHeadingThatEachCodeLinksTo() {
    assertThat(
            Run.read(Run.ROOT.resolve("docs/diagnostics.md"))
                .lines()
                .filter(line -> line.startsWith("## ")))
        .containsAll(Arrays.stream(Code.values()).map(code -> "## " + code.id()).toList());
  }
}
