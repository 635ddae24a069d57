package dev.irlens.passes.mir;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Places the errors of the parser of machine IR for which {@code llc} names no line. */
final class UnlocatedError {
  private static final Pattern OF_REGISTER =
      Pattern.compile("Cannot .* virtual register (\\S+) in function .*");

  private UnlocatedError() {}

  /** On the register that is at fault, or else on the function's name. */
  static Diagnostic of(String reason, MirFile file, MirFunction function) {
    var error = Diagnostic.error(ParserError.codeOf(reason), function.nameSpan(), reason);
    var registers =
        function.body().instructions().stream().flatMap(each -> each.registers().stream()).toList();
    var named = OF_REGISTER.matcher(reason);
    if (named.matches()) {
      return onRegister(error, registers, named.group(1)).orElse(error);
    } else if (reason.endsWith("but is not valid SSA")) {
      return onBreachOfSsa(error, registers, file).orElse(error);
    }
    return error;
  }

  private static Optional<Diagnostic> onRegister(
      Diagnostic error, List<Mention> registers, String id) {
    var mentions = registers.stream().filter(each -> each.id().equals(id)).toList();
    return mentions.stream()
        .filter(UnlocatedError::defines)
        .findFirst()
        .map(definition -> error.movedTo(definition.span(), List.of()))
        .or(
            () ->
                mentions.stream()
                    .findFirst()
                    .map(use -> error.movedTo(use.span(), List.of()).withCode(Code.UNDEFINED)));
  }

  /** In SSA a register is defined once, and as a whole. */
  private static Optional<Diagnostic> onBreachOfSsa(
      Diagnostic error, List<Mention> registers, MirFile file) {
    var defined = new HashMap<String, Mention>();
    for (var each : registers.stream().filter(UnlocatedError::defines).toList()) {
      var first = defined.putIfAbsent(each.id(), each);
      if (first != null) {
        var related = new Diagnostic.Related("First defined here.", first.span());
        return Optional.of(error.movedTo(each.span(), List.of(related)).withCode(Code.REDEFINED));
      } else if (file.text().startsWith(".", each.span().end())) {
        return Optional.of(error.movedTo(each.span(), List.of()));
      }
    }
    return Optional.empty();
  }

  private static boolean defines(Mention mention) {
    return mention.role() == Mention.Role.DEFINITION;
  }
}
