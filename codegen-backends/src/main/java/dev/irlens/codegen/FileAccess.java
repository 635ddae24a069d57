package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.irlens.codegen.backend.Target;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Piece;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds where a module makes LLVM read a file of its author's choice. LLVM would quote the file in
 * messages and assembly.
 *
 * @param reason what reads the file, as a clause
 * @param scope which tools would
 */
public record FileAccess(Span place, String reason, Scope scope) {
  /** {@code opt} reads module-level assembly too, for the symbols in it. */
  public enum Scope {
    ALL_TOOLS,
    CODEGEN
  }

  private static final List<String> READERS = List.of(".include", ".incbin");
  private static final Pattern DIRECTIVE = Pattern.compile("(?i)\\.(?:include|incbin)\\b");
  private static final Pattern MACRO = Pattern.compile("(?i)\\.(?:macro|irpc?)\\b");

  /**
   * What LLVM or its assembler replaces: an operand, a choice of dialect, or an empty separator.
   */
  private static final Pattern HOLE =
      Pattern.compile("\\$\\{[^}]*}|\\$\\d+|\\$\\((?:[^$]|\\$(?!\\)))*+\\$\\)|\\\\\\(\\)");

  /** Such a word is a directive only if the name of a global begins it. */
  private static final Pattern ONLY_OPERANDS =
      Pattern.compile("(?<![^\\s,])(?:\\$\\d+|\\$\\{\\d+(?::\\w+)?})++(?![^\\s,])");

  private static final Pattern WORD_WITH_HOLES = Pattern.compile("[\\w.\\x00]{2,}");

  /** The text of some assembly, and why it is suspect if it is. */
  private record Assembly(Span span, Scope scope, Optional<String> reason) {}

  private static final Memo<List<Assembly>> ASSEMBLY =
      Memo.of(section -> Optional.of(assemblyIn(section)).filter(found -> !found.isEmpty()));

  public static Optional<FileAccess> find(Snapshot snapshot, Target target) {
    var found = new ArrayList<FileAccess>();
    // An operand is printed into the assembly by its name.
    Supplier<Optional<String>> byOperand =
        Suppliers.memoize(
            () ->
                snapshot
                    .symbols()
                    .names(Name.Space.GLOBAL)
                    .filter(name -> DIRECTIVE.matcher(name.plain()).find() || beginsAReader(name))
                    .findFirst()
                    .map(name -> "the name " + name + " could make its assembly read a file"));
    snapshot.forEachFound(
        ASSEMBLY,
        (part, all) -> {
          for (var each : all) {
            each.reason
                .or(byOperand)
                .ifPresent(
                    why ->
                        found.add(new FileAccess(each.span.shift(part.start()), why, each.scope)));
          }
        });
    if (target.triple().startsWith("bpf")) {
      snapshot.statements(Piece.Kind.METADATA).stream()
          .filter(node -> snapshot.text().slice(node.span()).contains("DIFile"))
          .findFirst()
          .ifPresent(
              node ->
                  found.add(
                      new FileAccess(
                          node.span(),
                          "on BPF, llc copies lines from the file that !DIFile names",
                          Scope.CODEGEN)));
    }
    return found.stream().min(Comparator.comparing(FileAccess::scope));
  }

  private static List<Assembly> assemblyIn(Section section) {
    if (section.chunks().stream().noneMatch(chunk -> chunk.text().contains("asm"))) {
      return List.of();
    }
    var found = new ArrayList<Assembly>();
    Scope awaited = null;
    boolean afterModule = false;
    for (var token : Lexer.tokens(section.text())) {
      if (token.is("asm")) {
        awaited = afterModule ? Scope.ALL_TOOLS : Scope.CODEGEN;
      } else if (awaited != null && token.kind() == Token.Kind.QUOTED) {
        found.add(new Assembly(token.span(), awaited, reason(Quoted.text(token.text()))));
        awaited = null;
      }
      afterModule = token.is("module");
    }
    return found;
  }

  static Optional<String> reason(String assembly) {
    var directive = DIRECTIVE.matcher(assembly);
    if (directive.find()) {
      return Optional.of("its assembly may read a file by " + directive.group());
    } else if (MACRO.matcher(assembly).find() || maySpellAReader(assembly)) {
      return Optional.of("its assembly puts directives together, which could read a file");
    }
    return Optional.empty();
  }

  private static boolean beginsAReader(Name name) {
    var printed = name.plain().replace("\1", "").toLowerCase(Locale.ROOT);
    return printed.startsWith(".")
        && READERS.stream().anyMatch(reader -> reader.startsWith(printed));
  }

  private static boolean maySpellAReader(String assembly) {
    var plain = ONLY_OPERANDS.matcher(assembly.replace("${:uid}", "0")).replaceAll(" ");
    var withHoles = HOLE.matcher(plain).replaceAll("\0");
    for (var word : WORD_WITH_HOLES.matcher(withHoles).results().map(MatchResult::group).toList()) {
      var parts = word.toLowerCase(Locale.ROOT).split("\0+", -1);
      var pattern = Arrays.stream(parts).map(Pattern::quote).collect(joining(".*"));
      if (parts.length > 1 && READERS.stream().anyMatch(reader -> reader.matches(pattern))) {
        return true;
      }
    }
    return false;
  }
}
