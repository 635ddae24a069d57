package dev.irlens.passes.parts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.passes.failure.Attempt;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.verify.Verifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A module in the regular form in which LLVM prints it. */
public final class PrintedModule {
  /** Passes go by the order of a value's uses, which plain text does not keep. */
  private static final String KEEP_ORDER = "-preserve-ll-uselistorder";

  private final String text;
  private final List<Entity> entities = new ArrayList<>();
  private final Map<String, Entity> byName = new HashMap<>();

  public PrintedModule(String text) {
    this.text = text;
    for (int start = 0; start < text.length(); ) {
      var last = text.startsWith("define ", start) ? "\n}\n" : "\n";
      int found = text.indexOf(last, start);
      int end = found < 0 ? text.length() : found + last.length() - 1;
      add(text.substring(start, end));
      start = end + 1;
    }
  }

  /** What {@code opt} reads in a text, unless it has something to say of that. */
  public static Optional<PrintedModule> ofText(byte[] text, List<String> flags, Llvm llvm) {
    var arguments = Stream.concat(flags.stream(), Stream.of("-S", KEEP_ORDER, "-disable-verify"));
    return read(llvm.run("opt", arguments.toList(), text));
  }

  public static Optional<PrintedModule> ofBitcode(byte[] bitcode, Llvm llvm) {
    return llvm.toolchain().standsIn("opt")
        ? read(llvm.run("llvm-dis", List.of(KEEP_ORDER), bitcode))
        : ofText(bitcode, List.of(), llvm);
  }

  /** The code of a module, which is quicker to print than all of it. Empty if that fails. */
  public static String codeOf(byte[] module, Llvm llvm) {
    var flags = new ArrayList<>(List.of("-S"));
    if (!llvm.toolchain().standsIn("opt")) {
      flags.add("-strip-debug");
      flags.addAll(Verifier.SPARED);
    }
    var printed = Attempt.opt(List.of(flags), List.of(), module, llvm).success();
    return new String(printed.orElse(new byte[0]), UTF_8);
  }

  public String text() {
    return text;
  }

  public List<Entity> all(Entity.Kind kind) {
    return entities.stream().filter(each -> each.kind() == kind).toList();
  }

  /** The entities that one names. */
  public List<Entity> usedBy(Entity user) {
    return user.mentions().stream().flatMap(name -> Stream.ofNullable(byName.get(name))).toList();
  }

  /** Whether each function has some words in its attributes, if anything has. */
  public boolean functionsAgreeOn(String words) {
    var groups =
        all(Entity.Kind.ATTRIBUTES).stream().filter(group -> group.text().contains(words)).toList();
    return groups.isEmpty()
        || all(Entity.Kind.FUNCTION).stream()
            .map(Entity::firstLine)
            .allMatch(
                header -> groups.stream().anyMatch(group -> header.contains(group.name() + " ")));
  }

  /** The module in which some functions do nothing. */
  public byte[] without(Collection<Entity> functions) {
    var out = new StringBuilder();
    for (var each : entities) {
      out.append(functions.contains(each) ? each.hollow() : each.text()).append('\n');
    }
    return out.toString().getBytes(UTF_8);
  }

  List<Entity> entities() {
    return entities;
  }

  Optional<Entity> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  private static Optional<PrintedModule> read(Outcome outcome) {
    return outcome.succeeded() && outcome.errors().isEmpty()
        ? Optional.of(new PrintedModule(outcome.text().replace("\r\n", "\n")))
        : Optional.empty();
  }

  private void add(String source) {
    // The order of a global's uses no longer fits once functions are left out.
    if (source.isEmpty() || source.startsWith(";") || source.startsWith("uselistorder")) {
      return;
    }
    var entity = new Entity(kindOf(source), source);
    entities.add(entity);
    byName.put(entity.name(), entity);
  }

  private static Entity.Kind kindOf(String source) {
    return switch (source.charAt(0)) {
      case '$' -> Entity.Kind.COMDAT;
      case '@' -> Entity.Kind.VARIABLE;
      case 'd' -> source.startsWith("define") ? Entity.Kind.FUNCTION : Entity.Kind.DECLARATION;
      case 'a' -> Entity.Kind.ATTRIBUTES;
      case '!' ->
          Character.isDigit(source.charAt(1)) ? Entity.Kind.METADATA : Entity.Kind.NAMED_METADATA;
      default -> Entity.Kind.COMMON;
    };
  }
}
