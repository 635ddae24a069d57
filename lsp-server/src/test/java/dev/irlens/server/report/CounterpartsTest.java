package dev.irlens.server.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row is written as its run, if it names one, and its figure. */
class CounterpartsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a=1 b=9 | b=9 a=2     | b:[9] a:[1]",
        "a=1     | a=1 new=7   | a:[1]",
        "O2=1    | O3=5        | O3:[1]",
        "=1 =9   | a=9 b=1 c=9 | ''",
        "=1 =9   | a=2 b=9     | a:[1]",
        "=1 =9   | a=2 b=8 c=8 | a:[1] b:[9] c:[9]",
        "=1 =9   | a=2 b=8 c=7 | a:[1, 9] b:[1, 9] c:[1, 9]"
      })
  void eachRowIsComparedWithWhatItWas(String baseline, String now, String expected) {
    var rows =
        Stream.of(now.split(" "))
            .map(row -> new Counterparts.Row<>(row.split("=")[0], json(row), row))
            .toList();
    var pairs =
        Counterparts.of(rows, Stream.of(baseline.split(" ")).map(CounterpartsTest::json).toList());
    assertThat(
            pairs.entrySet().stream()
                .map(
                    pair ->
                        pair.getKey().run()
                            + ":"
                            + pair.getValue().stream().map(old -> old.path("spills")).toList())
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  private static JsonNode json(String row) {
    return JsonReport.object()
        .put("run", row.split("=")[0])
        .put("spills", Integer.parseInt(row.split("=")[1]));
  }
}
