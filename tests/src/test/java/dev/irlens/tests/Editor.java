package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** A client of the real server, over its standard input and output. */
final class Editor implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 600;

  final Process process;
  final List<JsonNode> notifications = new CopyOnWriteArrayList<>();
  final AtomicLong bytesReceived = new AtomicLong();
  private final Map<Integer, CompletableFuture<JsonNode>> requests = new ConcurrentHashMap<>();
  private final Map<String, Buffer> buffers = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger();

  /** The server's own requests, and by method what is answered in place of a null result. */
  final List<JsonNode> asked = new CopyOnWriteArrayList<>();

  final Map<String, String> answers = new ConcurrentHashMap<>();

  Editor(Map<String, ?> options) {
    this(server(), options, List.of());
  }

  Editor(ProcessBuilder server, Map<String, ?> options, List<Path> folders) {
    this(server);
    initialize(
        Map.of(
            "initializationOptions",
            options,
            "workspaceFolders",
            folders.stream()
                .map(folder -> Map.of("uri", folder.toUri().toString(), "name", "w"))
                .toList()),
        Map.of("window", Map.of("workDoneProgress", true)));
  }

  /** Starts the server, and sends nothing yet. */
  Editor(ProcessBuilder server) {
    try {
      process = server.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var reader = new Thread(this::read);
    reader.setDaemon(true);
    reader.start();
  }

  static ProcessBuilder server() {
    return Launcher.irlens("lsp", "--stdio");
  }

  Editor initialize(Map<String, ?> params, Map<String, ?> capabilities) {
    ObjectNode all = Run.JSON.valueToTree(params);
    all.set("capabilities", Run.JSON.valueToTree(capabilities));
    all.withObject("/capabilities/experimental").put("irlensStatus", true);
    request("initialize", all);
    tell("initialized", Map.of());
    return this;
  }

  Buffer open(Path file) {
    return open(file.toUri().toString(), Run.read(file));
  }

  Buffer open(String text) {
    return open("untitled:" + ids.incrementAndGet(), text);
  }

  Buffer open(String uri, String text) {
    var buffer = new Buffer(this, uri, text);
    buffers.put(uri, buffer);
    tell(
        "textDocument/didOpen",
        Map.of(
            "textDocument", Map.of("uri", uri, "languageId", "llvm", "version", 1, "text", text)));
    return buffer;
  }

  JsonNode request(String method, Object params) {
    var response = await(ask(method, params));
    assertThat(response.has("error")).as("%s: %s", method, response).isFalse();
    return response.path("result");
  }

  /** A command that is about no open document. */
  JsonNode command(String name, Map<String, ?> argument) {
    return request(
        "workspace/executeCommand",
        Map.of("command", "irlens." + name, "arguments", List.of(argument)));
  }

  /** The whole response, which may be an error. */
  CompletableFuture<JsonNode> ask(String method, Object params) {
    int id = ids.incrementAndGet();
    var response = new CompletableFuture<JsonNode>();
    requests.put(id, response);
    send(message(method, params).put("id", id).toString());
    return response;
  }

  void tell(String method, Object params) {
    send(message(method, params).toString());
  }

  /** An id comes after the parameters, which is the hardest order for a server to read. */
  private static ObjectNode message(String method, Object params) {
    return Run.JSON
        .createObjectNode()
        .put("jsonrpc", "2.0")
        .put("method", method)
        .set("params", Run.JSON.valueToTree(params));
  }

  synchronized void send(String json) {
    try {
      var bytes = json.getBytes(UTF_8);
      process
          .getOutputStream()
          .write(("Content-Length: " + bytes.length + "\r\n\r\n").getBytes(UTF_8));
      process.getOutputStream().write(bytes);
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> T await(Future<T> future) {
    try {
      return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  /** For what happens outside the protocol, such as a process ending. */
  static void eventually(String what, BooleanSupplier condition) {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as(what).isLessThan(2400);
      java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
    }
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      request("shutdown", Map.of());
      tell("exit", Map.of());
      assertThat(await(process.onExit()).exitValue()).isZero();
    }
    assertThat(notifications)
        .noneMatch(message -> message.path("method").asText().equals("window/logMessage"));
  }

  private void read() {
    try (var in = new BufferedInputStream(process.getInputStream())) {
      var header = new StringBuilder();
      for (int c = in.read(); c >= 0; c = in.read()) {
        if (header.append((char) c).toString().endsWith("\r\n\r\n")) {
          int length =
              Integer.parseInt(
                  header.toString().replaceAll("(?s).*Content-Length: (\\d+).*", "$1"));
          bytesReceived.addAndGet(length);
          receive(Run.JSON.readTree(in.readNBytes(length)));
          header.setLength(0);
        }
      }
    } catch (IOException e) {
      requests.values().forEach(pending -> pending.completeExceptionally(e));
    }
    requests
        .values()
        .forEach(
            pending -> pending.completeExceptionally(new AssertionError("The server has ended.")));
  }

  private void receive(JsonNode message) {
    var buffer = buffers.get(message.at("/params/uri").asText());
    if (!message.has("method")) {
      Optional.ofNullable(requests.remove(message.path("id").asInt()))
          .ifPresent(pending -> pending.complete(message));
    } else if (message.has("id")) {
      asked.add(message);
      send(
          "{\"jsonrpc\":\"2.0\",\"id\":"
              + message.path("id")
              + ","
              + answers.getOrDefault(message.path("method").asText(), "\"result\":null")
              + "}");
    } else if (buffer != null) {
      buffer.receive(message.path("method").asText(), message.path("params"));
    } else {
      notifications.add(message);
    }
  }
}
