package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** After an edit to numbered IR, a rewrite gives the module that the edit gives with names. */
class RenumberingTest {
  private static final int EDITS = Integer.getInteger("irlens.edits", 40);
  private static final Pattern DEFINITION = Pattern.compile("(?m)(?<=^  )%\\d+(?= =)|^\\d+(?=:)");
  private static final Pattern PREDECESSORS = Pattern.compile("(?m)^(\\d+: +); preds = (.*)");
  private static final String RENUMBER = "Renumber";

  private static Editor editor;

  private enum Delivery {
    PASTED,
    KEY_BY_KEY,
    WHOLE_TEXT
  }

  private enum Outcome {
    REWRITTEN,
    /** There was nothing to renumber. */
    LEFT,
    REFUSED,
    /** The edit is wrong with names too, and the rewrite was refused or keeps it wrong. */
    INVALID
  }

  @BeforeAll
  static void start() {
    // An unknown toolchain keeps LLVM from running in the background.
    editor =
        new Editor(Editor.server())
            .initialize(
                Map.of("initializationOptions", Map.of("llvm", "1")),
                Map.of("textDocument", Map.of("codeAction", Map.of("disabledSupport", true))));
  }

  @AfterAll
  static void stop() {
    editor.close();
  }

  @Test
  void noRewriteChangesWhatAUseMeans() {
    var modules = modules();
    var counts = new TreeMap<Outcome, Integer>();
    var refusals = new TreeMap<TwinEdit.Kind, Integer>();
    var seeds = new Random(13);
    for (int i = 0; i < EDITS; i++) {
      var random = new Random(seeds.nextLong());
      var module = modules.get(i % modules.size());
      var edit = new TwinEdit(module, random);
      var buffer = deliver(editor.open(module), edit, random);
      var outcome = judge(buffer, edit, random, "edit " + i + ", " + edit.changes);
      buffer.close();
      counts.merge(outcome, 1, Integer::sum);
      if (outcome == Outcome.REFUSED) {
        refusals.merge(edit.kind, 1, Integer::sum);
      }
    }
    System.out.println("Edits to numbered IR: " + counts + ", refused " + refusals);
    assertThat(counts.get(Outcome.REWRITTEN)).isGreaterThan(EDITS / 2);
    // Only a new use of a repeated number, or a copy, can be in doubt.
    assertThat(refusals.keySet()).isSubsetOf(TwinEdit.Kind.INSTRUCTION_AND_USE, TwinEdit.Kind.COPY);
  }

  @Test
  void norDoesItAfterSeveralEdits() {
    var modules = modules();
    var counts = new TreeMap<Outcome, Integer>();
    var seeds = new Random(14);
    for (int i = 0; i < EDITS / 4; i++) {
      var random = new Random(seeds.nextLong());
      var module = modules.get(i % modules.size());
      var buffer = editor.open(module);
      var edit = new TwinEdit(module, random);
      var done = new ArrayList<TwinEdit.Change>();
      TwinEdit last = null;
      // A wrong edit ends the series: a later line may take over the number of a deleted one.
      for (int step = 0; step < 3 && Canonical.of(edit.named()).isPresent(); step++) {
        buffer = deliver(buffer, edit, random);
        done.addAll(edit.changes);
        last = edit;
        edit = edit.next();
      }
      if (last != null) {
        counts.merge(judge(buffer, last, random, "series " + i + ", " + done), 1, Integer::sum);
      }
      buffer.close();
    }
    System.out.println("Edits to numbered IR, in series: " + counts);
    assertThat(counts.get(Outcome.REWRITTEN)).isGreaterThan(EDITS / 8);
  }

  @Test
  void aRefusalIsExplainedOrLeftOut() {
    var text = "define i32 @f() {\n  %1 = add i32 1, 2\n  %1 = add i32 3, 4\n  ret i32 %1\n}\n";
    var reason = "%1 on line 4 may mean the definition on line 2 or 3.";
    var buffer = editor.open(text);
    var place = buffer.position(buffer.offset("%1 = add i32 3"));
    assertThat(buffer.actions(place))
        .hasSize(2)
        .allMatch(action -> action.at("/disabled/reason").asText().startsWith(reason))
        .noneMatch(action -> action.has("edit"));
    assertThat(rename(buffer, place).at("/error/message").asText()).startsWith(reason);
    try (var plain = new Editor(Map.of("llvm", "1"))) {
      assertThat(plain.open(text).actions(place)).isEmpty();
    }
  }

  private static Outcome judge(Buffer buffer, TwinEdit edit, Random random, String what) {
    var operation = List.of(RENUMBER, RENUMBER, "Name all", "Rename").get(random.nextInt(4));
    var rewritten =
        operation.equals("Rename") ? renamed(buffer, edit, random) : fixed(buffer, edit, operation);
    var expected = Canonical.nameless(edit.named());
    if (rewritten.isEmpty()) {
      return expected.isEmpty() ? Outcome.INVALID : Outcome.REFUSED;
    }
    var text = rewritten.get();
    assertThat(Canonical.nameless(text)).as("%s after %s", operation, what).isEqualTo(expected);
    if (expected.isEmpty()) {
      return Outcome.INVALID;
    } else if (operation.equals(RENUMBER)) {
      assertThat(predecessors(text)).as(what).isEqualTo(predecessors(expected.get()));
    }
    return text.equals(buffer.text()) ? Outcome.LEFT : Outcome.REWRITTEN;
  }

  private static Optional<String> fixed(Buffer buffer, TwinEdit edit, String title) {
    for (var action : buffer.actions(Map.of("line", edit.header, "character", 0))) {
      if (action.path("title").asText().startsWith(title)) {
        return action.has("disabled")
            ? Optional.empty()
            : Optional.of(buffer.with(action.path("edit")));
      }
    }
    return Optional.of(buffer.text());
  }

  private static Optional<String> renamed(Buffer buffer, TwinEdit edit, Random random) {
    var text = buffer.text();
    int start = text.lines().limit(edit.header).mapToInt(line -> line.length() + 1).sum();
    var definitions =
        DEFINITION.matcher(text).region(start, text.indexOf("\n}", start)).results().toList();
    var chosen = definitions.get(random.nextInt(definitions.size()));
    var response = rename(buffer, buffer.position(chosen.start()));
    if (response.has("error")) {
      assertThat(response.at("/error/code").asInt()).as("RequestFailed").isEqualTo(-32803);
      return Optional.empty();
    }
    return Optional.of(buffer.with(response.path("result")));
  }

  private static JsonNode rename(Buffer buffer, Object position) {
    var params = buffer.params("position", position, "newName", "chosen");
    return Editor.await(editor.ask("textDocument/rename", params));
  }

  private static Buffer deliver(Buffer buffer, TwinEdit edit, Random random) {
    var delivery = Delivery.values()[random.nextInt(Delivery.values().length)];
    if (delivery == Delivery.WHOLE_TEXT) {
      editor.tell(
          "textDocument/didChange",
          Map.of(
              "textDocument",
              Map.of("uri", buffer.uri, "version", 2),
              "contentChanges",
              List.of(Map.of("text", edit.numbered()))));
      return new Buffer(editor, buffer.uri, edit.numbered());
    }
    for (var change : edit.changes) {
      if (delivery == Delivery.PASTED) {
        buffer.edit(change.start(), change.end(), change.text());
        continue;
      }
      for (int end = change.end(); end > change.start(); end--) {
        buffer.edit(end - 1, end, "");
      }
      for (int i = 0; i < change.text().length(); i++) {
        buffer.edit(change.start() + i, change.start() + i, change.text().substring(i, i + 1));
      }
    }
    assertThat(buffer.text()).isEqualTo(edit.numbered());
    return buffer;
  }

  /** Each label with its padding and the blocks in its comment, whose order is of no account. */
  private static List<String> predecessors(String text) {
    var all = new ArrayList<String>();
    for (MatchResult comment : PREDECESSORS.matcher(text).results().toList()) {
      all.add(
          comment.group(1)
              + Pattern.compile(", ").splitAsStream(comment.group(2)).sorted().toList());
    }
    return all;
  }

  private static List<String> modules() {
    return List.of(compiled("-O0"), compiled("-O1"), compiled("-O0", "-g"), compiled("-O2", "-g"));
  }

  private static String compiled(String... flags) {
    var source = Run.RESOURCES.resolve("workloads/loops.c");
    return Run.of(
            Needs.tool("clang-22"),
            flags,
            "-fdiscard-value-names",
            "-S",
            "-emit-llvm",
            "-o",
            "-",
            source)
        .ok()
        .out();
  }
}
