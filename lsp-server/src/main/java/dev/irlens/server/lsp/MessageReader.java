package dev.irlens.server.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import com.google.gson.JsonParser;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.schedule.Scheduler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.jsonrpc.MessageIssueHandler;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageProducer;

/** Reads the editor's messages, and passes over one whose text is too large to hold. */
final class MessageReader extends StreamMessageProducer {
  /** The document is named before or after its text, within so many bytes of either end. */
  private static final int ENDS = 8192;

  /** Inside the text a quote follows a backslash, so these match only keys. */
  private static final Pattern URI =
      Pattern.compile("\"uri\"\\s*:\\s*(\"(?:[^\"\\\\]++|\\\\.)*+\")");

  private static final Pattern VERSION = Pattern.compile("\"version\"\\s*:\\s*(-?\\d{1,9})");

  private final Scheduler scheduler;

  MessageReader(
      InputStream in, MessageJsonHandler json, MessageIssueHandler issues, Scheduler scheduler) {
    super(in, json, issues);
    this.scheduler = scheduler;
  }

  @Override
  protected boolean handleMessage(InputStream in, Headers headers) {
    int length = headers.contentLength;
    // Escapes make a message longer than its text, and decoding copies it several times.
    boolean pastLimit = length > ModelStage.LARGEST_TEXT + ModelStage.LARGEST_TEXT / 8;
    if (!pastLimit && length <= Runtime.getRuntime().maxMemory() / 8) {
      return super.handleMessage(in, headers);
    }
    String ends;
    try {
      var head = new String(in.readNBytes(ENDS), UTF_8);
      ByteStreams.exhaust(ByteStreams.limit(in, length - 2L * ENDS));
      ends = head + "\n" + new String(in.readNBytes(ENDS), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    first(URI, ends)
        .ifPresent(
            uri ->
                scheduler.refuse(
                    JsonParser.parseString(uri).getAsString(),
                    first(VERSION, ends).map(Integer::parseInt).orElse(0),
                    pastLimit ? ModelStage.tooLarge() : ModelStage.outOfMemory()));
    return true;
  }

  private static Optional<String> first(Pattern pattern, String text) {
    return pattern.matcher(text).results().findFirst().map(found -> found.group(1));
  }
}
