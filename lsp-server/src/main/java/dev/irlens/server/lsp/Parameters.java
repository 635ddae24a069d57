package dev.irlens.server.lsp;

import static java.util.stream.Collectors.toSet;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.lsp4j.jsonrpc.MessageIssueException;
import org.eclipse.lsp4j.jsonrpc.messages.MessageIssue;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.validation.ReflectiveMessageValidator;

/** Refuses a request whose parameters lack what LSP requires and irlens needs. */
final class Parameters {
  /** The methods that take parameters and that irlens has, by their names in Java. */
  private static final Set<String> SERVED =
      Stream.of(TextRequests.class, WorkspaceRequests.class, Server.class)
          .flatMap(service -> Stream.of(service.getDeclaredMethods()))
          .filter(method -> method.getParameterCount() == 1)
          .map(method -> method.getName().toLowerCase(Locale.ROOT))
          .collect(toSet());

  /** LSP requires these too, but an answer can do without. */
  private static final Pattern DISPENSABLE =
      Pattern.compile(
          ".*Path: \\$\\.params\\.(?:context|options|capabilities|clientInfo|workspaceFolders|item\\.(?:kind|range|selectionRange))\\b.*");

  private static final ReflectiveMessageValidator VALIDATOR = new ReflectiveMessageValidator();

  private Parameters() {}

  /** What is wrong with them, if anything. */
  static Optional<String> fault(RequestMessage request) {
    if (!isServed(request.getMethod())) {
      return Optional.empty();
    } else if (request.getParams() == null) {
      return Optional.of(request.getMethod() + " takes parameters.");
    }
    try {
      VALIDATOR.consume(request);
      return Optional.empty();
    } catch (MessageIssueException e) {
      return e.getIssues().stream()
          .map(MessageIssue::getText)
          .filter(text -> !DISPENSABLE.matcher(text).matches())
          .findFirst();
    }
  }

  /** Any other method is refused as missing, whatever its parameters. */
  private static boolean isServed(String method) {
    return SERVED.contains(
        method.replaceAll("^textDocument/|^workspace/|/", "").toLowerCase(Locale.ROOT));
  }
}
