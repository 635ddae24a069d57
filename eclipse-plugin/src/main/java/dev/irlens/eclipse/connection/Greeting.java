package dev.irlens.eclipse.connection;

import dev.irlens.eclipse.settings.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.ClientInfo;
import org.eclipse.lsp4j.CodeLensWorkspaceCapabilities;
import org.eclipse.lsp4j.DocumentSymbolCapabilities;
import org.eclipse.lsp4j.HoverCapabilities;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InlayHintWorkspaceCapabilities;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.TextDocumentClientCapabilities;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;

/** What the server is told as it starts. */
final class Greeting {
  private Greeting() {}

  static InitializeParams of(Projects projects) {
    var options = new HashMap<String, Object>(Setting.all());
    options.put("trustedFolders", projects.trusted());

    var workspace = new WorkspaceClientCapabilities();
    workspace.setWorkspaceFolders(true);
    workspace.setCodeLens(new CodeLensWorkspaceCapabilities(true));
    workspace.setInlayHint(new InlayHintWorkspaceCapabilities(true));
    var text = new TextDocumentClientCapabilities();
    text.setHover(new HoverCapabilities(List.of(MarkupKind.MARKDOWN), false));
    text.setDocumentSymbol(new DocumentSymbolCapabilities(null, false, true));

    var greeting = new InitializeParams();
    greeting.setProcessId((int) ProcessHandle.current().pid());
    greeting.setClientInfo(new ClientInfo("Eclipse"));
    greeting.setCapabilities(new ClientCapabilities(workspace, text, Map.of("irlensStatus", true)));
    greeting.setWorkspaceFolders(projects.folders());
    greeting.setInitializationOptions(options);
    return greeting;
  }
}
