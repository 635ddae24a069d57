package dev.irlens.passes.hazard;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Type;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Direct calls that disagree with their callee, which the verifier allows. */
record Mismatches(Subject function) implements Check {
  private static final Pattern CONVENTION =
      Pattern.compile("\\w*cc|cc\\d+|(?:amdgpu|ptx|spir|aarch64|riscv)_\\w+");
  private static final Map<String, String> NUMBERED =
      Map.of("0", "ccc", "8", "fastcc", "9", "coldcc", "10", "ghccc");
  private static final String C = "ccc";

  /**
   * These move an argument to another register or into memory. A direct call inherits them from its
   * callee, so only one that the callee lacks does harm.
   */
  private static final List<String> PLACING =
      List.of("byval", "sret", "inalloca", "nest", "swiftself", "swiftasync", "swifterror");

  @Override
  public @Nullable Diagnostic on(Inst inst) {
    var callee = function.module.function(inst.syntax().callee());
    if (callee == null || callee.name().isIntrinsic()) {
      return null;
    }
    var found = convention(inst, callee);
    if (found == null && !isCalledInManyWays(callee)) {
      found = signature(inst, callee);
      found = found != null ? found : passing(inst, callee);
    }
    return found == null ? null : found.withRelated(callee.nameSpan(), "The callee");
  }

  /** A dispatcher or a placeholder, whose declaration says nothing of the real function. */
  private static boolean isCalledInManyWays(Callee callee) {
    var type = callee.header.type();
    boolean placeholder =
        !callee.header.hasBody()
            && type.parameters().isEmpty()
            && (type.variadic() || type.result().equals(Type.Simple.VOID));
    return placeholder
        || callee.name().plain().startsWith("objc_msgSend")
        || callee.has("naked")
        || callee.has("\"thunk\"");
  }

  private @Nullable Diagnostic convention(Inst call, Callee callee) {
    var written = conventionIn(call.syntax().attributes());
    var used = nameOf(written);
    var wanted = nameOf(conventionIn(callee.header.prefix()));
    if (used.equals(wanted) || mayBeTheSame(used, wanted) || mayBeTheSame(wanted, used)) {
      return null;
    }
    // These two differ in who takes the arguments off the stack. clang throws so on Windows.
    boolean onlyInReturning =
        used.equals(C) && wanted.equals("x86_stdcallcc") && !callee.header.hasBody();
    if (onlyInReturning && function.module.has(call.syntax(), "noreturn")) {
      return null;
    }
    var consequence =
        callee.header.hasBody()
            ? "The optimiser may replace the call by unreachable, and delete all code that leads to"
                + " it."
            : "That is undefined: the two may look for arguments and keep values in different"
                + " registers.";
    var found =
        function.undefined(
            call,
            "%s has the calling convention %s, but this call has %s. %s"
                .formatted(callee.name(), described(wanted), described(used), consequence));
    // An entry point cannot be called under its convention either.
    if (wanted.matches("amdgpu_(?!gfx$).*|\\w+_kernel|\\w+_intrcc|\\w+_signalcc|riscv_vls_cc")) {
      return found;
    }
    var edit =
        written != null
            ? new Edit(written.span(), wanted)
            : Edit.insert(afterFlags(call), " " + wanted);
    return found.withFix(
        new Fix.Reword("Call it with " + wanted, function.edited(call, List.of(edit))));
  }

  private static int afterFlags(Inst call) {
    int end = call.syntax().opcodeSpan().end();
    for (var each : call.syntax().attributes()) {
      if (each.key().matches("fast|nnan|ninf|nsz|arcp|contract|afn|reassoc")) {
        end = each.span().end();
      }
    }
    return end;
  }

  private static @Nullable Attribute conventionIn(List<Attribute> words) {
    for (var word : words) {
      if (word.key().charAt(0) != '#' && CONVENTION.matcher(word.key()).matches()) {
        return word;
      }
    }
    return null;
  }

  private static String nameOf(@Nullable Attribute convention) {
    if (convention == null) {
      return C;
    }
    if (!convention.key().matches("cc\\d*")) {
      return convention.key();
    }
    var number = convention.key().equals("cc") ? convention.value() : convention.key().substring(2);
    return NUMBERED.getOrDefault(number, "cc " + number);
  }

  /** A number may stand for a name, and on ARM the default is one of the named conventions. */
  private static boolean mayBeTheSame(String one, String other) {
    return (one.startsWith("cc ") && !other.startsWith("cc ") && !NUMBERED.containsValue(other))
        || (one.startsWith("arm_") && other.equals(C));
  }

  private static String described(String convention) {
    return convention.equals(C) ? "ccc (the default)" : convention;
  }

  private @Nullable Diagnostic signature(Inst call, Callee callee) {
    var types = function.module.types;
    var type = callee.header.type();
    var arguments = call.syntax().argumentList();
    int fixed = type.parameters().size();
    if (arguments.size() < fixed || (arguments.size() > fixed && !type.variadic())) {
      return function.undefined(
          call,
          "%s takes %s%s, but this call passes %d. That is undefined%s."
              .formatted(
                  callee.name(),
                  type.variadic() ? "at least " : "",
                  fixed == 1 ? "1 argument" : fixed + " arguments",
                  arguments.size(),
                  arguments.size() < fixed
                      ? ": the callee gets arbitrary values for the rest"
                      : ", and the callee never sees the rest"));
    }
    for (int i = 0; i < fixed; i++) {
      if (types.differ(type.parameters().get(i), arguments.get(i).type())) {
        return function.undefined(
            call,
            "Parameter %d of %s is %s, but this call passes %s. That is undefined, and nothing converts the value."
                .formatted(
                    i + 1, callee.name(), type.parameters().get(i), arguments.get(i).type()));
      }
    }
    var result = call.result();
    boolean used = result != null && result.uses().stream().anyMatch(Local.Use::isReal);
    if (used && types.differ(type.result(), types.result(call.syntax()))) {
      return function.undefined(
          call,
          "%s returns %s, but this call takes its result for %s. That is undefined, and nothing converts the value."
              .formatted(callee.name(), type.result(), types.result(call.syntax())));
    }
    boolean saysVariadic =
        types.resolve(call.syntax().type()) instanceof Type.Callable stated && stated.variadic();
    return arguments.size() > fixed && !saysVariadic ? notVariadic(call, callee) : null;
  }

  private Diagnostic notVariadic(Inst call, Callee callee) {
    var type = callee.header.type();
    var found =
        function.undefined(
            call,
            "%s is variadic, but this call does not give its type, %s. The further arguments are then passed like fixed ones, and on many targets the callee does not find them."
                .formatted(callee.name(), type));
    if (!type.result().equals(call.syntax().type())) {
      return found;
    }
    var parameters = type.toString().substring(type.result().toString().length() + 1);
    var edit = Edit.insert(call.operand(0).start(), parameters + " ");
    return found.withFix(
        new Fix.Reword("Call it as " + type, function.edited(call, List.of(edit))));
  }

  private @Nullable Diagnostic passing(Inst call, Callee callee) {
    for (int i = 0; i < callee.header.parameters().size(); i++) {
      var argument = call.operand(i + 1);
      var written = function.text(call, new Span(argument.start(), argument.valueStart()));
      var suspect = suspectIn(written);
      if (suspect == null || !Words.in(written).containsKey(suspect)) {
        continue;
      }
      var parameter = callee.parameter(i);
      var opposite = suspect.equals("zeroext") ? "signext" : "zeroext";
      // Code generation goes by the call, and clang declares its runtime without these.
      if (!suspect.endsWith("ext") && !parameter.containsKey(suspect) && callee.header.hasBody()) {
        return function.undefined(
            call,
            "This call passes argument %d as %s, but %s does not take it so. The callee may then look for it in another place. Give both the attribute, or neither."
                .formatted(i + 1, suspect, callee.name()));
      } else if (suspect.endsWith("ext") && parameter.containsKey(opposite)) {
        int start = argument.start() + written.lastIndexOf(suspect);
        var edit = new Edit(new Span(start, start + suspect.length()), opposite);
        return function
            .undefined(
                call,
                "This call passes argument %d as %s, but %s takes it as %s. The callee may then rely on upper bits that are not there."
                    .formatted(i + 1, suspect, callee.name(), opposite))
            .withFix(
                new Fix.Reword("Pass it as " + opposite, function.edited(call, List.of(edit))));
      }
    }
    return null;
  }

  /** A quick look at the text, which spares most arguments the lexer. */
  private @Nullable String suspectIn(String attributes) {
    for (var word : PLACING) {
      if (attributes.contains(word)) {
        return word;
      }
    }
    if (attributes.contains("inreg") && function.module.triple.matches("(i\\d86|amdgcn)\\b.*")) {
      return "inreg";
    }
    return attributes.contains("zeroext")
        ? "zeroext"
        : attributes.contains("signext") ? "signext" : null;
  }
}
