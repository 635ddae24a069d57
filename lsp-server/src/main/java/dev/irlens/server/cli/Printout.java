package dev.irlens.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * What a command prints for one file. It lacks the file's text, which many files together would
 * make too large to keep.
 *
 * @param leftOut how many findings are not shown
 */
record Printout(String text, @Nullable ObjectNode json, int status, int leftOut) {
  /** For the cache. */
  byte[] bytes() {
    var all = JsonNodeFactory.instance.arrayNode().add(text).add(json).add(status).add(leftOut);
    return all.toString().getBytes(UTF_8);
  }

  static Printout of(byte[] bytes) {
    try {
      var all = new ObjectMapper().readTree(bytes);
      var json = all.get(1) instanceof ObjectNode object ? object : null;
      return new Printout(all.get(0).asText(), json, all.get(2).asInt(), all.get(3).asInt());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
