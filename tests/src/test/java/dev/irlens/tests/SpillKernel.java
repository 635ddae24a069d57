package dev.irlens.tests;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random function whose assembly tells where each value was. Every value that lives long is
 * handed to a comment with its name, just after assembly that clobbers all registers.
 */
final class SpillKernel {
  /** A target, and the registers that a value may be in. */
  enum Machine {
    GCN("amdgcn-amd-amdhsa", "gfx900", "v", "v", numbered("v", 0, 256)),
    RDNA("amdgcn-amd-amdhsa", "gfx1100", "v", "v", numbered("v", 0, 256)),
    X86(
        "x86_64-unknown-linux-gnu",
        "x86-64",
        "r",
        "x",
        Stream.of(
                Stream.of("rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp"),
                numbered("r", 8, 16),
                numbered("xmm", 0, 16))
            .flatMap(names -> names)),
    AARCH64(
        "aarch64-unknown-linux-gnu",
        "generic",
        "r",
        "w",
        Stream.of(Stream.of("fp", "lr"), numbered("x", 0, 29), numbered("v", 0, 32))
            .flatMap(names -> names));

    final String triple;
    final String cpu;
    private final String integer;
    private final String other;
    private final String clobbers;

    Machine(String triple, String cpu, String integer, String other, Stream<String> registers) {
      this.triple = triple;
      this.cpu = cpu;
      this.integer = integer;
      this.other = other;
      clobbers = registers.map(name -> "~{" + name + "}").collect(joining(","));
    }

    boolean isGpu() {
      return triple.startsWith("amdgcn");
    }

    private static Stream<String> numbered(String prefix, int from, int to) {
      return IntStream.range(from, to).mapToObj(i -> prefix + i);
    }
  }

  private static final String VECTOR = "<4 x i32>";
  private static final List<String> TYPES = List.of("i32", "i64", "float", "double", VECTOR);
  private static final int STEPS = 40;

  private record Value(String name, String type) {
    @Override
    public String toString() {
      return type + " " + name;
    }
  }

  private final Machine machine;
  private final Random random;
  private final StringBuilder body = new StringBuilder();
  private final List<Value> live = new ArrayList<>();

  /** What shares its bits with a value: the inputs of a phi or select, or what it is a part of. */
  private final Map<String, Set<String>> sameBits = new HashMap<>();

  private int serial;
  private String block = "%entry";

  SpillKernel(Machine machine, long seed) {
    this.machine = machine;
    random = new Random(seed * 1_000_003);
    // A kernel's parameters are in scalar registers, which are not clobbered.
    if (!machine.isGpu()) {
      live.addAll(List.of(new Value("%first", "i32"), new Value("%second", "double")));
    }
    for (int step = 0; step < STEPS; step++) {
      if (live.size() > 2 + random.nextInt(8)) {
        retire(live.remove(random.nextInt(live.size())));
      } else {
        keep(define(TYPES.get(random.nextInt(TYPES.size()))));
        squeeze();
      }
    }
    live.forEach(this::show);
  }

  String text() {
    return """
        target triple = "%s"
        define %s void @f(i32 %%first, double %%second) nounwind "target-cpu"="%s" {
        entry:
        %s  ret void
        }
        """
        .formatted(machine.triple, machine.isGpu() ? "amdgpu_kernel" : "", machine.cpu, body);
  }

  /** The names that are true of a slot in which the value is. */
  Set<String> namesFor(String value) {
    var names = new HashSet<>(sameBits.getOrDefault(value, Set.of()));
    names.add(value);
    return names;
  }

  /** Without a use LLVM would keep the operands, and compute the value where it is shown. */
  private void keep(Value value) {
    use(value, "");
    live.add(value);
  }

  private Value define(String type) {
    return switch (random.nextInt(10)) {
      case 0 -> combine(load(type), load(type));
      case 1 -> selected(type);
      case 2 -> joined(type);
      case 3 -> carried(type);
      case 4 -> converted(type);
      case 5 -> machine.isGpu() ? load(type) : emit(type, "call " + type + " " + address() + "()");
      case 6 ->
          emit(type, "call %s asm sideeffect \"\", \"=%s\"()".formatted(type, constraint(type)));
      case 7 -> part(type);
      default -> load(type);
    };
  }

  /** Some values go on as the operand of a new one, which may be computed in the slot itself. */
  private void retire(Value value) {
    show(value);
    // LLVM may look through a shuffle or cast, and keep its operands where nothing shows them.
    if (random.nextInt(3) == 0 && !sameBits.containsKey(value.name)) {
      clobber();
      keep(combine(value, load(value.type)));
    }
  }

  private Value selected(String type) {
    var condition = condition();
    var yes = load(type);
    var no = load(type);
    return sharing(emit(type, "select " + condition + ", " + yes + ", " + no), yes, no);
  }

  private Value part(String type) {
    var vector = load(VECTOR);
    if (type.equals(VECTOR)) {
      var other = load(VECTOR);
      var mask = ", <4 x i32> <i32 0, i32 5, i32 2, i32 7>";
      return sharing(emit(type, "shufflevector " + vector + ", " + other + mask), vector, other);
    }
    var lanes = (type.matches("i32|float") ? "<4 x " : "<2 x ") + type + ">";
    var cast = emit(lanes, "bitcast " + vector + " to " + lanes);
    return sharing(
        emit(type, "extractelement " + cast + ", i32 " + random.nextInt(2)), vector, cast);
  }

  /** Half of the registers go, so that what is in them has to move. */
  private void squeeze() {
    var half = new ArrayList<>(List.of(machine.clobbers.split(",")));
    Collections.shuffle(half, random);
    var clobbers = String.join(",", half.subList(0, half.size() / 2));
    line("call void asm sideeffect \"\", \"" + clobbers + "\"()");
    use(live.get(random.nextInt(live.size())), "");
  }

  private String constraint(String type) {
    return type.startsWith("i") ? machine.integer : machine.other;
  }

  private Value converted(String type) {
    return switch (type) {
      case "i32" -> {
        var wide = load("i64");
        yield sharing(emit(type, "trunc " + wide + " to i32"), wide);
      }
      case "i64" -> {
        var narrow = load("i32");
        yield sharing(emit(type, "zext " + narrow + " to i64"), narrow);
      }
      case VECTOR -> {
        var vector = load(VECTOR);
        var lane = load("i32");
        yield sharing(
            emit(type, "insertelement " + vector + ", " + lane + ", i32 1"), vector, lane);
      }
      default -> emit(type, "sitofp " + load("i32") + " to " + type);
    };
  }

  private Value joined(String type) {
    var name = "%b" + serial++;
    line("br " + condition() + ", label " + name + ".yes, label " + name + ".no");
    open(name + ".yes");
    var yes = load(type);
    line("br label " + name);
    open(name + ".no");
    var no = combine(load(type), load(type));
    line("br label " + name);
    open(name);
    var entries = " [ %s, %s.yes ], [ %s, %2$s.no ]".formatted(yes.name, name, no.name);
    return sharing(emit(type, "phi " + type + entries), yes, no);
  }

  private Value carried(String type) {
    var initial = load(type);
    var name = "%b" + serial++;
    var entries = " [ %s, %s ], [ %s.next, %3$s ]".formatted(initial.name, block, name);
    line("br label " + name);
    open(name);
    var phi = emit(type, "phi " + type + entries);
    var next = new Value(name + ".next", type);
    show(sharing(phi, initial, next));
    line(next.name + " = " + operation(type) + phi + ", " + load(type).name);
    line("br " + condition() + ", label " + name + ", label " + name + ".end");
    open(name + ".end");
    return next;
  }

  private Value sharing(Value value, Value... others) {
    sameBits.put(value.name, Set.copyOf(Stream.of(others).map(Value::name).toList()));
    return value;
  }

  private Value combine(Value left, Value right) {
    return emit(left.type, operation(left.type) + left + ", " + right.name);
  }

  private String operation(String type) {
    var choices =
        type.matches("float|double") ? List.of("fadd ", "fmul ") : List.of("add ", "xor ", "mul ");
    return choices.get(random.nextInt(choices.size()));
  }

  private Value condition() {
    return emit("i1", "icmp eq " + load("i32") + ", 7");
  }

  private Value load(String type) {
    return emit(type, "load volatile " + type + ", ptr " + address());
  }

  private String address() {
    return "inttoptr (i64 " + 16 * (serial + 1) + " to ptr)";
  }

  private void show(Value value) {
    clobber();
    use(value, "${:comment} show " + value.name);
  }

  private void use(Value value, String assembly) {
    line(
        "call void asm sideeffect \"%s\", \"%s\"(%s)"
            .formatted(assembly, constraint(value.type), value));
  }

  private void clobber() {
    line("call void asm sideeffect \"${:comment} clobber\", \"" + machine.clobbers + "\"()");
  }

  private Value emit(String type, String instruction) {
    var value = new Value("%v" + serial++, type);
    line(value.name + " = " + instruction);
    return value;
  }

  private void open(String label) {
    block = label;
    body.append(label.substring(1)).append(":\n");
  }

  private void line(String instruction) {
    body.append("  ").append(instruction).append('\n');
  }
}
