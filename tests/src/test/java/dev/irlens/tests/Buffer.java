package dev.irlens.tests;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A document open in an {@link Editor}. A place in it is the first occurrence of some text, at its
 * {@code ‸} or else its start.
 */
final class Buffer {
  /** Diagnostics as they were published, with the state that followed. */
  record Published(int version, JsonNode diagnostics, boolean idle, long nanos) {}

  final String uri;
  private final Editor editor;
  private final StringBuilder text;
  private final BlockingQueue<Published> published = new LinkedBlockingQueue<>();

  /** A status may come first, for the diagnostics of an earlier buffer with this URI. */
  private JsonNode pending = Run.JSON.missingNode();

  private long pendingNanos;
  private int version = 1;

  Buffer(Editor editor, String uri, String text) {
    this.editor = editor;
    this.uri = uri;
    this.text = new StringBuilder(text);
  }

  String text() {
    return text.toString();
  }

  int offset(String place) {
    int found = text.indexOf(place.replace("‸", ""));
    assertThat(found).as(place).isNotNegative();
    return found + Math.max(0, place.indexOf('‸'));
  }

  Map<String, Integer> position(int offset) {
    int lineStart = text.lastIndexOf("\n", offset - 1) + 1;
    return Map.of(
        "line",
        (int) text.chars().limit(offset).filter(c -> c == '\n').count(),
        "character",
        offset - lineStart);
  }

  Buffer replace(String old, String replacement) {
    int start = offset(old);
    return edit(start, start + old.length(), replacement);
  }

  Buffer edit(int start, int end, String replacement) {
    var range = Map.of("start", position(start), "end", position(end));
    text.replace(start, end, replacement);
    return send(range, replacement);
  }

  /**
   * Sends an edit without keeping the text up, which in a huge file would take longer than the
   * server does.
   */
  Buffer send(Map<String, ?> range, String replacement) {
    editor.tell(
        "textDocument/didChange",
        Map.of(
            "textDocument",
            Map.of("uri", uri, "version", ++version),
            "contentChanges",
            List.of(Map.of("range", range, "text", replacement))));
    return this;
  }

  /** Sends a new text whole, as editors without incremental edits do. */
  Buffer become(String whole) {
    text.replace(0, text.length(), whole);
    editor.tell(
        "textDocument/didChange",
        Map.of(
            "textDocument",
            Map.of("uri", uri, "version", ++version),
            "contentChanges",
            List.of(Map.of("text", whole))));
    return this;
  }

  /** The text with a server's edits, which must not overlap. */
  String with(JsonNode edits) {
    var starts =
        IntStream.concat(
                IntStream.of(0),
                IntStream.range(0, text.length())
                    .filter(i -> text.charAt(i) == '\n')
                    .map(i -> i + 1))
            .toArray();
    ToIntFunction<JsonNode> offset =
        position -> starts[position.path("line").asInt()] + position.path("character").asInt();
    var out = new StringBuilder();
    int at = 0;
    for (var edit : edits.has("changes") ? edits.path("changes").path(uri) : edits) {
      out.append(text, at, offset.applyAsInt(edit.at("/range/start")))
          .append(edit.path("newText").asText());
      at = offset.applyAsInt(edit.at("/range/end"));
    }
    return out.append(text, at, text.length()).toString();
  }

  /** The next publication for the present version that fits. */
  Published next(Predicate<Published> wanted) {
    try {
      while (true) {
        var each =
            requireNonNull(published.poll(10, TimeUnit.MINUTES), "The server publishes nothing.");
        if (each.version == version && wanted.test(each)) {
          return each;
        }
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Whether the final diagnostics have come, and have not been taken. */
  boolean hasSettled() {
    return published.stream().anyMatch(each -> each.idle && each.version == version);
  }

  List<JsonNode> settled() {
    return next(Published::idle).diagnostics.valueStream().toList();
  }

  List<String> settledCodes() {
    return settled().stream().map(each -> each.path("code").asText()).toList();
  }

  int version() {
    return version;
  }

  Map<String, Object> params(Object... more) {
    var params = new HashMap<String, Object>(Map.of("textDocument", Map.of("uri", uri)));
    for (int i = 0; i < more.length; i += 2) {
      params.put((String) more[i], more[i + 1]);
    }
    return params;
  }

  JsonNode request(String method, Object... more) {
    return editor.request("textDocument/" + method, params(more));
  }

  JsonNode at(String method, String place, Object... more) {
    return request(
        method,
        Stream.concat(Stream.of("position", position(offset(place))), Arrays.stream(more))
            .toArray());
  }

  String hover(String place) {
    return at("hover", place).at("/contents/value").asText();
  }

  List<JsonNode> actions(Object position) {
    return request(
            "codeAction",
            "range",
            Map.of("start", position, "end", position),
            "context",
            Map.of("diagnostics", List.of()))
        .valueStream()
        .toList();
  }

  /** The text after the code action whose title starts so. */
  String fixed(String place, String title) {
    var actions = actions(position(offset(place)));
    return with(
        actions.stream()
            .filter(action -> action.path("title").asText().startsWith(title))
            .findFirst()
            .orElseThrow(() -> new AssertionError("No action '" + title + "' among " + actions))
            .path("edit"));
  }

  List<String> lenses() {
    return request("codeLens")
        .valueStream()
        .map(lens -> lens.at("/command/title").asText())
        .toList();
  }

  JsonNode command(String name, Object... more) {
    return editor.request("workspace/executeCommand", commandParams(name, more));
  }

  Map<String, Object> commandParams(String name, Object... more) {
    var argument = params(more);
    argument.put("uri", uri);
    return Map.of("command", "irlens." + name, "arguments", List.of(argument));
  }

  void close() {
    editor.tell("textDocument/didClose", params());
  }

  void receive(String method, JsonNode params) {
    if (method.equals("textDocument/publishDiagnostics")) {
      pending = params;
      pendingNanos = System.nanoTime();
    } else if (method.equals("irlens/status")
        && pending.path("version").equals(params.path("version"))) {
      published.add(
          new Published(
              params.path("version").asInt(),
              pending.path("diagnostics"),
              params.path("state").asText().equals("idle"),
              pendingNanos));
    }
  }
}
