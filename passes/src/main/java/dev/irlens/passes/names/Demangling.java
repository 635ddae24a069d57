package dev.irlens.passes.names;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.hash.Hashing;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.tool.Llvm;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The C++ and Rust names of a module's globals, each as short as still tells it from the others.
 */
public final class Demangling {
  public static final Demangling NONE = new Demangling(Map.of());

  private static final String TOOL = "llvm-cxxfilt";
  private static final Pattern MANGLED = Pattern.compile("_[ZR][\\w.$]{1,10000}");
  private static final Pattern IN_TEXT =
      Pattern.compile("(?<![\\w$.])(?:@\"(_[ZR][\\w.$]++)\"|@?(_[ZR][\\w$]++(?:\\.++[\\w$]++)*+))");

  /**
   * A name that must be longer to be told apart is shown short, with a mark made from its symbol.
   */
  private static final int LONGEST = 100;

  private record Names(String full, String brief) {}

  private final Map<Name, Names> names;

  private Demangling(Map<Name, Names> names) {
    this.names = names;
  }

  /** Asks for all names in one run. Without the tool, the symbols stay. */
  public static Demangling of(Snapshot snapshot, Llvm llvm) {
    var symbols =
        snapshot
            .symbols()
            .names(Name.Space.GLOBAL)
            .filter(name -> MANGLED.matcher(name.plain()).matches())
            .toList();
    if (symbols.isEmpty() || !llvm.toolchain().has(TOOL)) {
      return NONE;
    }
    var input = symbols.stream().map(name -> name.plain() + "\n").collect(joining());
    var lines =
        llvm.run(TOOL, List.of("--no-strip-underscore"), input.getBytes(UTF_8))
            .text()
            .lines()
            .toList();
    var full = new HashMap<Name, String>();
    for (int i = 0; i < symbols.size() && lines.size() == symbols.size(); i++) {
      if (!lines.get(i).equals(symbols.get(i).plain())) {
        full.put(symbols.get(i), lines.get(i));
      }
    }
    return of(full);
  }

  static Demangling of(Map<Name, String> demangled) {
    var steps = new HashMap<Name, List<String>>();
    var uses = HashMultiset.<String>create();
    demangled.forEach(
        (symbol, text) -> steps.put(symbol, ShortNames.steps(ShortNames.readable(text))));
    steps.values().forEach(own -> uses.addAll(Set.copyOf(own)));
    var names = new HashMap<Name, Names>();
    steps.forEach(
        (symbol, own) -> {
          var unique = own.stream().filter(step -> uses.count(step) == 1).findFirst();
          var brief = unique.filter(step -> step.length() <= LONGEST || step.equals(own.get(0)));
          names.put(
              symbol,
              new Names(
                  own.get(own.size() - 1),
                  brief.orElseGet(() -> own.get(0) + " #" + mark(symbol))));
        });
    return new Demangling(names);
  }

  public Optional<String> full(Name symbol) {
    return Optional.ofNullable(names.get(symbol)).map(Names::full);
  }

  public Optional<String> brief(Name symbol) {
    return Optional.ofNullable(names.get(symbol)).map(Names::brief);
  }

  /** The same for a symbol of the output, which may be a clone such as {@code f.resume}. */
  public Optional<String> full(String symbol) {
    return ofClone(symbol, Names::full);
  }

  public Optional<String> brief(String symbol) {
    return ofClone(symbol, Names::brief);
  }

  /** A message with the short name in place of each symbol. */
  public String in(String message) {
    if (names.isEmpty()) {
      return message;
    }
    return IN_TEXT
        .matcher(message)
        .replaceAll(
            found -> {
              var brief = brief(requireNonNullElse(found.group(1), found.group(2)));
              return Matcher.quoteReplacement(
                  brief.map(text -> "`" + text + "`").orElse(found.group()));
            });
  }

  public Diagnostic in(Diagnostic finding) {
    var related =
        finding.related().stream()
            .map(each -> new Diagnostic.Related(in(each.message()), each.span()))
            .toList();
    return finding.withMessage(in(finding.message())).movedTo(finding.span(), related);
  }

  /**
   * The symbols that a user may mean: by the whole or the short name, or else without parameters.
   */
  public List<Name> meantBy(String text) {
    var exact = matching(each -> each.full.equals(text) || each.brief.equals(text));
    if (!exact.isEmpty()) {
      return exact;
    }
    var named =
        matching(
            each ->
                ShortNames.bare(each.full).equals(text)
                    || ShortNames.bare(each.full).endsWith("::" + text));
    // A part that a compiler has split off a function has that function's symbol and a suffix.
    var whole = named.stream().filter(symbol -> !full(symbol).orElse("").contains(" (.")).toList();
    return whole.isEmpty() ? named : whole;
  }

  private List<Name> matching(Predicate<Names> wanted) {
    return names.entrySet().stream()
        .filter(each -> wanted.test(each.getValue()))
        .map(Map.Entry::getKey)
        .sorted(Comparator.comparing(Name::plain))
        .toList();
  }

  private Optional<String> ofClone(String symbol, Function<Names, String> form) {
    for (int end = symbol.length(); end > 0; end = symbol.lastIndexOf('.', end - 1)) {
      var known = names.get(Name.plain(Name.Space.GLOBAL, symbol.substring(0, end)));
      if (known != null) {
        return Optional.of(
            form.apply(known) + (end == symbol.length() ? "" : " (" + symbol.substring(end) + ")"));
      }
    }
    return Optional.empty();
  }

  private static String mark(Name symbol) {
    return Hashing.murmur3_32_fixed().hashString(symbol.plain(), UTF_8).toString().substring(0, 4);
  }
}
