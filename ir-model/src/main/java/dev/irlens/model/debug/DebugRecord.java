package dev.irlens.model.debug;

import com.google.common.collect.Iterables;
import dev.irlens.model.syntax.Token;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What one debug record, or call of the older intrinsics, says of a value that it names.
 *
 * @param storage whether the value is the variable's address, and not its content
 * @param fragment the offset and size in bits, if it is about a part of the variable
 */
record DebugRecord(Node variable, boolean storage, List<Long> fragment, boolean inlined) {
  private static final Pattern KIND =
      Pattern.compile("(?:#dbg_|@llvm\\.dbg\\.)(declare|value|assign|addr)");
  private static final int VARIABLE = 1;
  private static final int EXPRESSION = 2;
  private static final int ADDRESS_OF_ASSIGNMENT = 4;

  /** An address space is written so, and changes no value. */
  private static final Pattern ADDRESS_SPACE =
      Pattern.compile("DW_OP_constu \\d+ DW_OP_swap DW_OP_xderef ?");

  private static final Pattern PLAIN =
      Pattern.compile(
          "(DW_OP_deref ?)?(?:DW_OP_stack_value ?)?(?:DW_OP_LLVM_fragment (\\d{1,18}) (\\d{1,18}))?");

  /** None where the variable is only computed from the value at that offset of the statement. */
  static Optional<DebugRecord> read(List<Token> tokens, int use, Nodes nodes) {
    int start = Iterables.indexOf(tokens, token -> KIND.matcher(token.text()).matches());
    var arguments = start < 0 ? List.<List<Token>>of() : Node.items(tokens, start + 1);
    if (arguments.size() <= EXPRESSION) {
      return Optional.empty();
    }
    boolean byAddress =
        arguments.size() > ADDRESS_OF_ASSIGNMENT + 1
            && endsAt(arguments.get(ADDRESS_OF_ASSIGNMENT), use);
    var expression = PLAIN.matcher(expression(arguments.get(EXPRESSION), nodes));
    if (!expression.matches() || !(byAddress || endsAt(arguments.get(0), use))) {
      return Optional.empty();
    }
    boolean declares = tokens.get(start).text().matches(".*(declare|addr)");
    boolean dereferences = expression.group(1) != null;
    if ((declares && dereferences)
        || (byAddress && !expression(arguments.get(ADDRESS_OF_ASSIGNMENT + 1), nodes).isEmpty())) {
      return Optional.empty();
    }
    var fragment =
        expression.group(2) == null
            ? List.<Long>of()
            : List.of(Long.parseLong(expression.group(2)), Long.parseLong(expression.group(3)));
    // Both forms end in their location.
    var location =
        nodes.of(
            tokens.get(start).kind() == Token.Kind.DEBUG_RECORD
                ? arguments.get(arguments.size() - 1)
                : tokens);
    return Optional.of(
        new DebugRecord(
            nodes.of(arguments.get(VARIABLE)),
            byAddress || declares || dereferences,
            fragment,
            location.node("inlinedAt").exists()));
  }

  /** A list of several values ends in its bracket. */
  private static boolean endsAt(List<Token> argument, int use) {
    return argument.get(argument.size() - 1).start() == use;
  }

  private static String expression(List<Token> tokens, Nodes nodes) {
    return ADDRESS_SPACE.matcher(String.join(" ", nodes.of(tokens).words())).replaceAll("").strip();
  }
}
