package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.model.mir.MirLexer;
import dev.irlens.model.mir.MirToken;
import dev.irlens.server.features.Highlighting.Coloured;
import dev.irlens.server.features.Highlighting.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What each token of machine IR is, for colouring. */
final class MirColours {
  private static final Pattern TYPE = Pattern.compile("[spif]\\d+|half|bfloat|float|double|ptr");

  private final MirFile file;
  private final List<Coloured> coloured = new ArrayList<>();

  private MirColours(MirFile file) {
    this.file = file;
  }

  static List<Coloured> in(Snapshot snapshot, Span range) {
    var colours = new MirColours(requireNonNull(snapshot.mir()));
    var text = snapshot.text();
    for (var function : colours.file.functions()) {
      var span = function.span();
      if (span.start() <= range.end() && range.start() <= span.end()) {
        var opcodes =
            function.body().instructions().stream()
                .map(each -> each.opcode().start())
                .collect(Collectors.toSet());
        int last = text.position(Math.min(span.end(), range.end())).line();
        for (int line = text.position(Math.max(span.start(), range.start())).line();
            line <= last;
            line++) {
          colours.addLine(text.line(line), function, opcodes);
        }
      }
    }
    // The embedded module, and all comments.
    var module = colours.file.module().orElse(new Span(0, 0));
    for (var each : Highlighting.in(snapshot, range)) {
      // A string or a comment that is not closed would run on into the functions.
      boolean runsOn = each.span().start() < module.end() && module.end() < each.span().end();
      colours.coloured.add(
          runsOn ? new Coloured(new Span(each.span().start(), module.end()), each.kind()) : each);
    }
    colours.coloured.sort(Comparator.comparingInt(each -> each.span().start()));
    return colours.coloured;
  }

  private void addLine(Span line, MirFunction function, Set<Integer> opcodes) {
    var tokens = MirLexer.tokens(file.text(), line);
    boolean inBody = function.bodySpan().contains(line);
    if (tokens.isEmpty()
        || tokens.get(0).is("#")
        || (!inBody && file.slice(line).matches("(---|\\.\\.\\.).*"))) {
      return;
    }
    for (int i = 0; i < tokens.size(); i++) {
      var token = tokens.get(i);
      boolean isKey = i + 1 < tokens.size() && tokens.get(i + 1).is(":");
      boolean isClass =
          inBody && i > 0 && tokens.get(i - 1).is(":") && tokens.get(i - 1).end() == token.start();
      Kind kind;
      if (!inBody && token.is("#")) {
        coloured.add(new Coloured(new Span(token.start(), line.end()), Kind.COMMENT));
        return;
      } else if (function.nameSpan().contains(token.span())) {
        kind = Kind.FUNCTION;
      } else if (token.kind() != MirToken.Kind.WORD) {
        kind = kindOf(token);
      } else if (isKey) {
        kind = Kind.PROPERTY;
      } else if (opcodes.contains(token.start())) {
        kind = Kind.KEYWORD;
      } else if (isClass || TYPE.matcher(token.text()).matches()) {
        kind = Kind.TYPE;
      } else {
        kind = inBody ? Kind.MODIFIER : Kind.STRING;
      }
      if (kind != null) {
        coloured.add(new Coloured(token.span(), kind));
      }
      // The reading as IR takes what follows a semicolon for a comment, and has coloured it.
      if (inBody && token.kind() == MirToken.Kind.COMMENT && token.text().contains(";")) {
        return;
      }
    }
  }

  private static @Nullable Kind kindOf(MirToken token) {
    return switch (token.kind()) {
      case BLOCK_LABEL -> Kind.LABEL;
      case LOCAL -> token.text().matches("%(bb|ir-block)\\..*") ? Kind.LABEL : Kind.VARIABLE;
      case PHYSICAL_REGISTER -> Kind.PARAMETER;
      case GLOBAL, EXTERNAL_SYMBOL -> Kind.FUNCTION;
      case METADATA -> Kind.MACRO;
      case NUMBER -> Kind.NUMBER;
      case STRING -> Kind.STRING;
      case COMMENT -> token.text().contains(";") ? null : Kind.COMMENT;
      case WORD, PUNCTUATION -> null;
    };
  }
}
