package dev.irlens.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.irlens.passes.tool.Processes;
import dev.irlens.server.lsp.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Does what an editor and a terminal ask first, for a {@link ClassArchive} of what that loads. */
public final class Rehearsal {
  private static final List<String> REQUESTS =
      List.of("documentSymbol", "definition", "hover", "codeLens", "semanticTokens/full");

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Locale.setDefault(Locale.ROOT);
    var examples = Path.of(System.getProperty("irlens.docs")).resolveSibling("examples");
    var small = examples.resolve("dead-code.ll");
    // The server answers meanwhile.
    edit(Files.readString(small));
    Main.run("check", small.toString());
    Main.run(
        "check",
        "--format=json",
        "--llvm=bundled",
        examples.resolve("spill.ll").toString(),
        examples.resolve("coroutine.ll").toString());
    System.exit(0);
  }

  private static void edit(String text) throws IOException {
    var editor = new PipedOutputStream();
    var input = new PipedInputStream(editor);
    Runnable server = () -> Server.serve(Main.engine(), "", input, OutputStream.nullOutputStream());
    Processes.daemons("server-%d").newThread(server).start();
    var params =
        """
        "params": {"position": {"line": 2, "character": 4},
        "textDocument": {"uri": "untitled:a", "languageId": "llvm", "version": 1, "text": %s}}
        """
            .formatted(new TextNode(text));
    send(
        editor,
        "\"id\": 0, \"method\": \"initialize\", \"params\": {\"capabilities\": {}, \"initializationOptions\": {\"cache\": \"off\"}}");
    send(editor, "\"method\": \"textDocument/didOpen\", " + params);
    for (var method : REQUESTS) {
      send(
          editor,
          "\"id\": \"%1$s\", \"method\": \"textDocument/%1$s\", ".formatted(method) + params);
    }
  }

  private static void send(OutputStream editor, String fields) throws IOException {
    var message = ("{\"jsonrpc\": \"2.0\", " + fields + "}").getBytes(UTF_8);
    editor.write(("Content-Length: " + message.length + "\r\n\r\n").getBytes(UTF_8));
    editor.write(message);
    editor.flush();
  }
}
