package dev.irlens.server.lsp;

import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.util.Map;
import org.eclipse.lsp4j.jsonrpc.MessageIssueException;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;

/**
 * Sees that a malformed request is answered. LSP4J stops reading at parameters of the wrong shape,
 * and so takes a request whose id follows them for a notification.
 */
final class MessageParser extends MessageJsonHandler {
  MessageParser(Map<String, JsonRpcMethod> methods) {
    super(methods);
  }

  @Override
  public Message parseMessage(CharSequence input) {
    try {
      return super.parseMessage(input);
    } catch (MessageIssueException e) {
      if (!(e.getRpcMessage() instanceof NotificationMessage mistaken
          && JsonParser.parseString(input.toString()).getAsJsonObject().get("id")
              instanceof JsonPrimitive id)) {
        throw e;
      }
      var request = new RequestMessage();
      request.setMethod(mistaken.getMethod());
      if (id.isNumber()) {
        request.setId(id.getAsInt());
      } else {
        request.setId(id.getAsString());
      }
      throw new MessageIssueException(request, e.getIssues());
    }
  }
}
