package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SarifTest {
  @Test
  void aReportFitsTheSchemaOfTheStandard(@TempDir Path folder) {
    var schema =
        SchemaRegistry.withDefaultDialect(
                SpecificationVersion.DRAFT_7,
                registry ->
                    registry.schemaRegistryConfig(
                        com.networknt.schema.SchemaRegistryConfig.builder()
                            .formatAssertionsEnabled(true)
                            .build()))
            .getSchema(SarifTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json"));
    var broken = Run.write(folder.resolve("a b/é [1].ll"), "@a = global i8 0\n@a = global i8 0\n");
    var report = Run.irlens("check", "--format", "sarif", Run.example(""), broken);
    assertThat(
            report
                .json()
                .at("/runs/0/results")
                .valueStream()
                .map(result -> result.path("ruleId").asText()))
        .contains("spill", "dead-alloca", "redefined");
    var rules = report.json().at("/runs/0/tool/driver/rules");
    assertThat(rules.valueStream().map(rule -> rule.at("/shortDescription/text").asText()))
        .doesNotHaveDuplicates()
        .doesNotContain("");
    assertThat(rules)
        .isNotEmpty()
        .allSatisfy(
            rule ->
                assertThat(rule.path("helpUri").asText())
                    .endsWith("diagnostics.md#" + rule.path("id").asText()));
    assertThat(rules.valueStream().map(rule -> rule.at("/help/markdown").asText()))
        .doesNotHaveDuplicates()
        .noneMatch(help -> help.isEmpty() || help.contains(".md"));
    assertThat(schema.validate(report.out(), InputFormat.JSON)).isEmpty();
    assertThat(schema.validate(report.out().replace("\"warning\"", "\"hint\""), InputFormat.JSON))
        .isNotEmpty();
  }
}
