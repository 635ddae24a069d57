package dev.irlens.passes.checks;

import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.lit.Script;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Finds where a test's directives name a global. In assembly a symbol has no sigil, and a function
 * may be called {@code add}, so a bare word counts only where no opcode or register can stand.
 */
public final class SymbolMentions {
  /** What passes and back ends put after a function's name. */
  private static final String ENDING =
      "(?:\\.(?:resume|destroy|cleanup|cold|specialized|internalized|llvm|kd|num_[a-z]+|numbered_sgpr"
          + "|private_seg_size|uses_\\w+|has_\\w+)(?![\\w])|_param_\\d|\\$local|(?![\\w.$-]))";

  private static final Pattern BEFORE_A_SYMBOL =
      Pattern.compile(
          "(?i)(?:^\\s*(?:\\{\\{[^}]*}})?(?:b|bl|br|j|jal|jmp|call[lq]?|tail|brasl|jg|rcall|\\.\\w+)\\s+"
              + "|(?:function|name|analysis|info|for):?\\s+['\"]?|['&]|:(?:lo12|got|got_lo12):|%\\w+\\(|\\badrp?\\s+\\S+,\\s*)_?$");
  private static final Pattern AFTER_A_SYMBOL =
      Pattern.compile("[:'(]|@|\\.|_param_|\\$local|\\{\\{[^}]*}}:");

  private static final Pattern PRINTS_IR =
      Pattern.compile(
          "(?!.*(?:2>&1|-disable-output))(?:.*\\|)?\\s*(?:opt|llvm-dis|llvm-link|llvm-extract)\\b[^|]*\\|\\s*FileCheck.*");

  private SymbolMentions() {}

  /** The edits that keep the directives in step with a renamed global. */
  public static List<Edit> renaming(Snapshot snapshot, Name old, Name name) {
    var spelling = Pattern.quote(old.spelling());
    var withSigil = Pattern.compile("@(" + spelling + ")" + ENDING);
    var bare =
        Pattern.compile(
            "(?:(?<![\\w.$%@!-])(?:_|\\.L|\\.)?)(" + Pattern.quote(old.plain()) + ")" + ENDING);
    var edits = new ArrayList<Edit>();
    var withoutSigils = prefixesOfOtherOutput(snapshot);
    boolean hasBody = snapshot.function(old).isPresent();
    for (var directive : Directive.in(snapshot, Prefixes.of(snapshot).all())) {
      var pattern = directive.pattern();
      var variables = Captures.in(directive);
      var found = new LinkedHashMap<MatchResult, String>();
      withSigil.matcher(pattern).results().forEach(each -> found.put(each, name.spelling()));
      for (var each :
          old.isNumbered() ? List.<MatchResult>of() : bare.matcher(pattern).results().toList()) {
        boolean alone = pattern.strip().equals(old.plain());
        // A test is often named after the instruction that it forbids, but what it calls is not.
        boolean isSymbol =
            alone
                ? directive.isLabel() || !hasBody
                : withoutSigils.contains(directive.prefix()) && isSymbol(directive, each, old);
        if (isSymbol) {
          found.put(each, name.plain());
        }
      }
      found.forEach(
          (match, text) -> {
            var span = directive.place(match.start(1), match.end(1));
            boolean namesAnother =
                snapshot.symbols().defines(wholeName(pattern, match.start(1), old));
            if (!namesAnother && variables.stream().noneMatch(each -> each.span().contains(span))) {
              edits.add(new Edit(span, text));
            }
          });
    }
    return edits;
  }

  /** Those that read more than IR, in which a bare word is a block or an attribute. */
  private static Set<String> prefixesOfOtherOutput(Snapshot snapshot) {
    var prefixes = new HashSet<String>();
    for (var line : Script.read(snapshot).lines()) {
      if (!PRINTS_IR.matcher(line.command()).matches()) {
        Prefixes.ofCommand(line.command()).forEach(prefixes::addAll);
      }
    }
    return prefixes;
  }

  /** The longer name that the mention may be the start of, or one that nothing can have. */
  private static Name wholeName(String pattern, int start, Name old) {
    int end = start;
    while (end < pattern.length() && Name.isNameCharacter(pattern.charAt(end))) {
      end++;
    }
    var written = pattern.substring(start, end);
    return new Name(Name.Space.GLOBAL, written.equals(old.spelling()) ? "" : written);
  }

  private static boolean isSymbol(Directive directive, MatchResult match, Name old) {
    var before = directive.pattern().substring(0, match.start());
    var after = directive.pattern().substring(match.end(1));
    boolean first = before.matches("\\s*(\\{\\{[^}]*}})?\\s*");
    if (directive.isLabel()) {
      // In "define void @f(i32 %x" only the word with the sigil is a symbol.
      return !before.contains("define ")
          && !after.matches(".*@(?!" + Pattern.quote(old.spelling()) + ").*\\(.*");
    } else if (first) {
      return after.startsWith(":") && !isLabelOfABlock(directive);
    }
    boolean distinctive = old.plain().matches(".*[a-zA-Z]_.*|.*[a-z][A-Z].*");
    return BEFORE_A_SYMBOL.matcher(before).find()
        || (!before.contains("=")
            && AFTER_A_SYMBOL.matcher(after).lookingAt()
            && !before.contains("label"))
        || (distinctive && !before.contains(" = "));
  }

  private static boolean isLabelOfABlock(Directive directive) {
    return directive.kind().equals("NEXT");
  }
}
