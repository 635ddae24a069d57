package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** irlens against LLVM's own verdict on every module of the corpus. */
class ConformanceTest {
  @Test
  void rejectsJustWhatLlvmDoesAndOnTheRightLine() {
    var as = Needs.tool("llvm-as-22");
    var modules = Corpus.all().stream().filter(entry -> !entry.mayBeATemplate()).toList();
    var corpus = Corpus.sample(modules, Corpus.stride());
    var reports =
        Run.report(
            "check",
            "--stage",
            "verify",
            "--llvm",
            "22",
            corpus.stream().map(Corpus::file).toList());
    var rejected = new ArrayList<Integer>();
    for (int i = 0; i < corpus.size(); i++) {
      var entry = corpus.get(i);
      var errors = Run.errors(reports.get(i));
      assertThat(errors.isEmpty()).as("%s: %s", entry, errors).isEqualTo(entry.valid("22"));
      assertThat(reports.get(i).findValuesAsText("message"))
          .as("%s", entry)
          .noneMatch(message -> message.matches("(?s).*irlens failed.*|llvm-as printed.*"));
      if (!errors.isEmpty()) {
        rejected.add(i);
      }
    }
    var parser = new Tally();
    var verifier = new Tally();
    int decoys = 0;
    for (int i : rejected) {
      var oracle = new PlaceOracle(as, corpus.get(i).text());
      var errors = Run.errors(reports.get(i));
      if (oracle.parseErrorLine() > 0) {
        var lines = errors.stream().map(error -> error.path("line").asInt()).toList();
        parser.add(lines.contains(oracle.parseErrorLine()), corpus.get(i).file() + ":" + lines);
        continue;
      }
      for (var error : errors) {
        int line = error.path("line").asInt();
        var headline = PlaceOracle.headline(error);
        verifier.add(
            oracle.confirms(line, headline), corpus.get(i).file() + ":" + line + " " + headline);
        decoys += oracle.confirms(oracle.nextCodeLine(line), headline) ? 1 : 0;
      }
    }
    System.out.printf(
        "Conformance: %d files, %d rejected.%nParse errors: %s%nVerifier errors: %s%n",
        corpus.size(), rejected.size(), parser, verifier);
    System.out.println("The next statement would have passed for " + decoys + " verifier errors.");
    for (var tally : List.of(parser, verifier)) {
      assertThat(tally.confirmed * 20).as("%s", tally).isGreaterThanOrEqualTo(tally.all() * 19);
    }
    assertThat(decoys * 2).isLessThan(verifier.all());
  }

  private static final class Tally {
    final List<String> unconfirmed = new ArrayList<>();
    int confirmed;

    void add(boolean isConfirmed, String place) {
      if (isConfirmed) {
        confirmed++;
      } else {
        unconfirmed.add(place);
      }
    }

    int all() {
      return confirmed + unconfirmed.size();
    }

    @Override
    public String toString() {
      return "%d of %d on a confirmed line. Not confirmed:%n%s"
          .formatted(confirmed, all(), String.join("\n", unconfirmed));
    }
  }
}
