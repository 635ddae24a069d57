package dev.irlens.passes.checks;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.diagnostic.Spelling;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.syntax.Lexer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds comments that are meant as checks, and that FileCheck passes over in silence. */
public final class DeadChecks {
  private static final Pattern OTHER_TOOLS =
      Pattern.compile("RUN|COM|NOTE|TODO|FIXME|XFAIL|REQUIRES|UNSUPPORTED|(RE)?DEFINE|UTC_ARGS");
  private static final Pattern CAPITALS = Pattern.compile("[A-Z][A-Z\\d_-]*");
  private static final Pattern KIND_AFTER_A_BLANK =
      Pattern.compile("\\s+-?(NEXT|SAME|EMPTY|NOT|DAG|LABEL)(?=:)");
  private static final Pattern COLON_MISSING = Pattern.compile("\\s+:|;|(?=\\s+[^\\s:])");

  private static final Pattern CODE = Pattern.compile("[%@]\\w|\\[\\[|\\{\\{");

  /** How people switch a check off on purpose. */
  private static final Pattern SWITCHED_OFF =
      Pattern.compile("(?i)(^|[-_])(TODO|FIXME|DISABLED?|DONT|OFF|SKIP|X+)([-_]|$)|^X+CHECK");

  private final Snapshot snapshot;
  private final Prefixes prefixes;
  private final Set<String> used;
  private final List<Diagnostic> found = new ArrayList<>();

  /** The comments with a prefix that is not in use, by that prefix. */
  private final Map<String, List<Head>> strays = new LinkedHashMap<>();

  private DeadChecks(Snapshot snapshot, Prefixes prefixes) {
    this.snapshot = snapshot;
    this.prefixes = prefixes;
    used = prefixes.all();
  }

  public static List<Diagnostic> in(Snapshot snapshot) {
    var prefixes = Prefixes.of(snapshot);
    return prefixes.calls().isEmpty() && !prefixes.certain()
        ? List.of()
        : new DeadChecks(snapshot, prefixes).find();
  }

  private List<Diagnostic> find() {
    var inUse = new HashMap<String, Boolean>();
    snapshot.forEachFound(
        Head.BY_WORD,
        (part, heads) ->
            heads.forEach(
                (word, same) -> {
                  boolean known = inUse.computeIfAbsent(word, this::isInUse);
                  for (var head : same) {
                    if (known && !hasColon(head)) {
                      checkColon(head.shift(part.start()));
                    } else if (!known && hasColon(head)) {
                      strays
                          .computeIfAbsent(Directive.prefixOf(word), none -> new ArrayList<>())
                          .add(head.shift(part.start()));
                    }
                  }
                }));
    strays.forEach(this::checkStrays);
    return found;
  }

  private boolean isInUse(String word) {
    return used.contains(word) || used.contains(Directive.prefixOf(word));
  }

  private static boolean hasColon(Head head) {
    return head.after().startsWith(":") || head.after().startsWith("{");
  }

  private void checkColon(Head head) {
    var kind = KIND_AFTER_A_BLANK.matcher(head.after());
    var colon = COLON_MISSING.matcher(head.after());
    int end = head.span().end();
    if (used.contains(head.word()) && kind.lookingAt()) {
      misspelt(new Span(head.start(), end + kind.end()), head.word() + "-" + kind.group(1));
    } else if (colon.lookingAt() && (colon.end() > 0 || !mayBeProse(head))) {
      misspelt(new Span(head.start(), end + colon.end()), head.word() + ":");
    }
  }

  /** "AVX can do better" starts with a prefix too, and so does "CHECK-NOT is needed here". */
  private boolean mayBeProse(Head head) {
    boolean looksLikeCode = CODE.matcher(head.after()).find();
    if (used.contains(head.word())) {
      return !head.word().startsWith("CHECK") || !looksLikeCode || !isBesideADirective(head);
    }
    return !looksLikeCode && !isBesideADirective(head);
  }

  private boolean standsAmongChecks(Head head) {
    return CODE.matcher(head.after()).find() && isBesideADirective(head);
  }

  private boolean isBesideADirective(Head head) {
    var text = snapshot.text();
    int line = text.position(head.start()).line();
    for (int other : new int[] {line - 1, line + 1}) {
      if (other >= 0 && other < text.lineCount()) {
        for (var token : Lexer.tokensAndComments(text.slice(text.line(other)))) {
          if (Directive.of(token, used).isPresent()) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private void checkStrays(String prefix, List<Head> heads) {
    boolean negated = prefix.startsWith("NO") && used.contains(prefix.replaceFirst("^NO[-_]?", ""));
    if (OTHER_TOOLS.matcher(prefix).matches() || SWITCHED_OFF.matcher(prefix).find() || negated) {
      return;
    }
    heads.sort(Comparator.comparingInt(Head::start));
    boolean hasKinds = heads.stream().anyMatch(head -> !head.word().equals(prefix));
    var withKind = hasKinds ? Optional.<String>empty() : withMendedKind(prefix);
    if (withKind.isPresent()) {
      heads.forEach(head -> misspelt(head.span(), withKind.get()));
      return;
    }
    var near = mendedPrefix(prefix);
    boolean meantAsCheck =
        ((hasKinds || heads.stream().anyMatch(this::standsAmongChecks))
                && CAPITALS.matcher(prefix).matches())
            || prefix.startsWith("CHECK")
            || near.isPresent();
    if (!meantAsCheck || !prefixes.certain() || isNamedByAnotherComment(prefix)) {
      return;
    } else if (near.isPresent()) {
      for (var head : heads) {
        misspelt(head.span(), near.get() + head.word().substring(prefix.length()));
      }
    } else {
      found.add(unused(prefix, heads));
    }
  }

  /** What a word such as {@code CHECK-NXET} or {@code CHECK_NOT} was meant to be. */
  private Optional<String> withMendedKind(String word) {
    int cut = Math.max(word.lastIndexOf('-'), word.lastIndexOf('_'));
    var prefix = word.substring(0, Math.max(0, cut)).replaceFirst("-$", "");
    var written = word.substring(cut + 1).toUpperCase(Locale.ROOT);
    if (!used.contains(prefix)) {
      return Optional.empty();
    }
    var meant =
        Directive.KINDS.contains(written)
            ? List.of(written)
            : Spelling.near(written, Directive.KINDS.stream());
    return meant.stream().findFirst().map(kind -> prefix + "-" + kind);
  }

  /** Prefixes such as GFX9 and GFX8 are alike on purpose, so only the word CHECK is mended. */
  private Optional<String> mendedPrefix(String prefix) {
    var parts = prefix.split("-", 2);
    var meant = parts.length == 1 ? "CHECK" : "CHECK-" + parts[1];
    boolean slip =
        CAPITALS.matcher(parts[0]).matches()
            && !parts[0].matches("CHECK.+")
            && !Spelling.near(parts[0], Stream.of("CHECK")).isEmpty();
    return slip && used.contains(meant) ? Optional.of(meant) : Optional.empty();
  }

  /** A RUN line that is switched off keeps its checks for later. */
  private boolean isNamedByAnotherComment(String prefix) {
    var named = new ArrayList<String>();
    snapshot.forEachFound(
        Head.BY_WORD,
        (part, heads) ->
            heads.forEach(
                (word, same) -> {
                  if (!isInUse(word)) {
                    same.forEach(head -> addPrefixesOf(head.after(), named));
                  }
                }));
    return named.contains(prefix);
  }

  private static void addPrefixesOf(String comment, List<String> named) {
    if (comment.contains("FileCheck") || comment.contains("check-prefix")) {
      // What ends in a backslash may name its prefixes on the next line.
      var prefixes = Prefixes.in(comment);
      named.addAll(
          comment.contains("check-prefix") || !comment.endsWith("\\") ? prefixes : Set.of());
    }
  }

  private void misspelt(Span span, String meant) {
    var message = "FileCheck does not read this as a directive, so the line checks nothing.";
    found.add(
        Diagnostic.of(Code.CHECK_LINE, Severity.WARNING, span, message).withSuggestion(meant));
  }

  private Diagnostic unused(String prefix, List<Head> heads) {
    var lines = heads.size() == 1 ? "this line checks" : "its " + heads.size() + " lines check";
    var message =
        used.isEmpty()
            ? "No RUN line calls FileCheck, so " + prefix + " checks nothing."
            : "No RUN line gives FileCheck the prefix " + prefix + ", so " + lines + " nothing.";
    return Diagnostic.of(Code.CHECK_LINE, Severity.WARNING, heads.get(0).span(), message);
  }
}
