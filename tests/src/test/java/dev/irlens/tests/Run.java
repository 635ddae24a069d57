package dev.irlens.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A finished process. */
record Run(int status, String out, String err) {
  static final Path ROOT = Path.of(System.getProperty("irlens.root"));
  static final Path DIST = Path.of(System.getProperty("irlens.dist", "")).normalize();
  static final Path RESOURCES = ROOT.resolve("tests/src/test/resources");

  /** One as C++ has them. Its {@code llvm.coro.end} is that of LLVM 18 to 21. */
  static final Path COROUTINE = RESOURCES.resolve("coroutine.ll");

  static final ObjectMapper JSON = new ObjectMapper();

  /** Arguments may be lists of arguments. */
  static List<String> words(Object... words) {
    return Arrays.stream(words)
        .flatMap(
            word ->
                word instanceof Collection<?> many
                    ? many.stream()
                    : word instanceof Object[] array ? words(array).stream() : Stream.of(word))
        .map(String::valueOf)
        .toList();
  }

  static Run of(Object... command) {
    return of(new ProcessBuilder(words(command)), "");
  }

  static Run of(ProcessBuilder builder, String input) {
    try {
      var process = builder.start();
      var err =
          CompletableFuture.supplyAsync(
              () -> drain(process.getErrorStream()), task -> new Thread(task).start());
      var out =
          CompletableFuture.supplyAsync(
              () -> drain(process.getInputStream()), task -> new Thread(task).start());
      try (var in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      if (!process.waitFor(20, TimeUnit.MINUTES)) {
        process.destroyForcibly();
        throw new AssertionError("Hangs: " + builder.command());
      }
      return new Run(process.exitValue(), out.join(), err.join());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static Run irlens(Object... arguments) {
    return of(Launcher.irlens(arguments), "");
  }

  /** The files of a JSON report. */
  static List<JsonNode> report(String command, Object... arguments) {
    return irlens(command, "--format", "json", arguments)
        .json()
        .path("files")
        .valueStream()
        .toList();
  }

  static JsonNode check(Object... arguments) {
    return report("check", arguments).get(0);
  }

  static List<JsonNode> with(JsonNode file, String list, String key, String value) {
    return file.path(list)
        .valueStream()
        .filter(each -> each.path(key).asText().equals(value))
        .toList();
  }

  static List<JsonNode> coded(JsonNode file, String code) {
    return with(file, "diagnostics", "code", code);
  }

  static List<JsonNode> errors(JsonNode file) {
    return with(file, "diagnostics", "severity", "error");
  }

  static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path example(String name) {
    return ROOT.resolve("examples").resolve(name);
  }

  Run ok() {
    assertThat(status).as(err + out.substring(0, Math.min(2000, out.length()))).isZero();
    return this;
  }

  JsonNode json() {
    try {
      assertThat(out).as(err).startsWith("{");
      return JSON.readTree(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String drain(InputStream stream) {
    try (stream) {
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
