package dev.irlens.server.features;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The signature of the function whose arguments are being written.
 *
 * @param parameters where each stands in the label
 */
public record CallSignature(String label, List<Span> parameters, int active, String documentation) {
  public static Optional<CallSignature> at(Snapshot snapshot, int offset) {
    int lineStart = offset - snapshot.text().position(offset).column();
    var tokens =
        snapshot
            .text()
            .tokens(
                new Span(
                    snapshot
                        .statementAt(lineStart)
                        .map(placed -> Math.min(lineStart, placed.span().start()))
                        .orElse(lineStart),
                    offset));
    int depth = 0;
    int commas = 0;
    for (int i = tokens.size() - 1; i > 0; i--) {
      var token = tokens.get(i);
      depth += token.nesting();
      commas += depth == 0 && token.is(",") ? 1 : 0;
      if (depth > 0
          && token.is("(")
          && tokens.get(i - 1).kind() == Token.Kind.GLOBAL
          && !tokens.get(0).text().matches("define|declare")) {
        return of(snapshot, tokens.get(i - 1).in(Name.Space.GLOBAL), commas);
      } else if (depth > 0) {
        depth = 0;
        commas = 0;
      }
    }
    return Optional.empty();
  }

  private static Optional<CallSignature> of(Snapshot snapshot, Name callee, int active) {
    var known = Glossary.intrinsic(callee);
    var documentation = known.map(Glossary.Entry::markdown).orElse("");
    return snapshot
        .definition(callee)
        .flatMap(
            placed -> {
              if (!(placed.statement() instanceof Statement.Signature header)) {
                return Optional.empty();
              }
              var parameters =
                  Stream.concat(
                      header.parameters().stream()
                          .map(each -> snapshot.text().slice(each.span().shift(placed.base()))),
                      Stream.of("...").filter(any -> header.type().variadic()));
              return Optional.of(
                  build(
                      header.type().result() + " " + callee,
                      parameters.toList(),
                      active,
                      documentation));
            })
        .or(
            () ->
                known.map(
                    entry -> {
                      var parts = entry.signature().split(" \\((?=[^(]*$)|\\)$");
                      return build(
                          parts[0] + " " + callee,
                          parts.length > 1 ? List.of(parts[1].split(", ")) : List.of(),
                          active,
                          documentation);
                    }));
  }

  private static CallSignature build(
      String head, List<String> parameters, int active, String documentation) {
    var label = new StringBuilder(head).append('(');
    var spans = new ArrayList<Span>();
    for (var parameter : parameters) {
      label.append(spans.isEmpty() ? "" : ", ");
      spans.add(new Span(label.length(), label.length() + parameter.length()));
      label.append(parameter);
    }
    return new CallSignature(
        label + ")",
        spans,
        parameters.contains("...") ? Math.min(active, spans.size() - 1) : active,
        documentation);
  }
}
