package dev.irlens.server.lsp;

import com.google.common.base.Throwables;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.jsonrpc.MessageIssueException;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.MessageIssue;
import org.eclipse.lsp4j.jsonrpc.messages.NotificationMessage;
import org.eclipse.lsp4j.jsonrpc.messages.RequestMessage;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;

/** Lets through only the messages that LSP allows at this point of a connection. */
final class Lifecycle implements MessageConsumer {
  private enum State {
    NEW,
    RUNNING,
    SHUT_DOWN
  }

  private final MessageConsumer server;
  private State state = State.NEW;

  Lifecycle(MessageConsumer server) {
    this.server = server;
  }

  /** LSP4J throws for each method of LSP that a server leaves out. */
  static ResponseError errorFor(Throwable fault) {
    return Throwables.getRootCause(fault) instanceof UnsupportedOperationException missing
            && missing.getStackTrace()[0].getClassName().startsWith("org.eclipse.lsp4j.services.")
        ? new ResponseError(
            ResponseErrorCode.MethodNotFound, "irlens does not have this method.", null)
        : RemoteEndpoint.DEFAULT_EXCEPTION_HANDLER.apply(fault);
  }

  @Override
  public void consume(Message message) {
    if (message instanceof RequestMessage request) {
      admit(request);
    } else if (message instanceof NotificationMessage notification
        && state != State.RUNNING
        && !"exit".equals(notification.getMethod())) {
      return;
    }
    server.consume(message);
  }

  private void admit(RequestMessage request) {
    boolean initializes = "initialize".equals(request.getMethod());
    if (state == State.NEW && !initializes) {
      throw refusal(request, ResponseErrorCode.ServerNotInitialized, "Send initialize first.");
    } else if (state == State.SHUT_DOWN) {
      throw refusal(request, ResponseErrorCode.InvalidRequest, "The server has shut down.");
    } else if (state == State.RUNNING && initializes) {
      throw refusal(
          request, ResponseErrorCode.InvalidRequest, "The server is initialized already.");
    } else if (request.getMethod().startsWith("$/")) {
      throw refusal(request, ResponseErrorCode.MethodNotFound, "irlens does not have this method.");
    }
    var fault = Parameters.fault(request);
    if (fault.isPresent()) {
      throw refusal(request, ResponseErrorCode.InvalidParams, fault.get());
    }
    state = "shutdown".equals(request.getMethod()) ? State.SHUT_DOWN : State.RUNNING;
  }

  private static MessageIssueException refusal(
      Message message, ResponseErrorCode code, String reason) {
    return new MessageIssueException(message, new MessageIssue(reason, code.getValue()));
  }
}
