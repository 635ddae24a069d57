package dev.irlens.server.lsp;

import com.google.common.base.Throwables;
import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.jsonrpc.MessageIssueException;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.MessageIssue;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * Sees that a malformed request is answered. LSP4J stops reading at parameters of the wrong shape,
 * and so takes a request whose id follows them for a notification.
 */
final class MessageParser extends MessageJsonHandler {
  /** How much is kept for a second reading. Longer messages carry a text, and want no answer. */
  private static final int LONGEST_REQUEST = 1 << 16;

  MessageParser(Map<String, JsonRpcMethod> methods) {
    super(methods);
  }

  @Override
  public Message parseMessage(Reader input) {
    var text = new BufferedReader(input);
    try {
      text.mark(LONGEST_REQUEST);
      return super.parseMessage(text);
    } catch (IOException e) {
      throw new JsonIOException(e);
    } catch (MessageIssueException e) {
      if (e.getRpcMessage() instanceof RequestMessage request && request.getMethod() != null) {
        throw new MessageIssueException(request, ofParameters(e));
      }
      if (!(e.getRpcMessage() instanceof NotificationMessage mistaken
          && id(text) instanceof JsonPrimitive id)) {
        throw e;
      }
      var request = new RequestMessage();
      request.setMethod(mistaken.getMethod());
      if (id.isNumber()) {
        request.setId(id.getAsInt());
      } else {
        request.setId(id.getAsString());
      }
      throw new MessageIssueException(request, ofParameters(e));
    }
  }

  /** JSON of the wrong shape is a fault of the parameters. What is no JSON stays a parse error. */
  private static List<MessageIssue> ofParameters(MessageIssueException fault) {
    var issues = new ArrayList<MessageIssue>();
    for (var issue : fault.getIssues()) {
      var cause = issue.getCause() == null ? null : Throwables.getRootCause(issue.getCause());
      int code = ResponseErrorCode.InvalidParams.getValue();
      issues.add(
          cause instanceof IOException
              ? issue
              : new MessageIssue(issue.getText(), code, issue.getCause()));
    }
    return issues;
  }

  private static @Nullable JsonElement id(BufferedReader text) {
    try {
      text.reset();
      return JsonParser.parseReader(text).getAsJsonObject().get("id");
    } catch (IOException | JsonParseException e) {
      return null;
    }
  }
}
