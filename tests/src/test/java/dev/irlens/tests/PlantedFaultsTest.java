package dev.irlens.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One line of clang's output is changed so that the verifier complains, and must get the blame. */
class PlantedFaultsTest {
  private static final int ROUNDS = Integer.getInteger("irlens.rounds", 1);

  /** What a line must match, and what is put in place of the match. */
  private record Fault(String pattern, String replacement) {}

  private static final List<Fault> FAULTS =
      List.of(
          new Fault("= load i\\d+, .*", "$0, !nonnull !{}"),
          new Fault("= load i32, .*", "$0, !range !{i32 1, i32 1}"),
          new Fault("= load ptr, .*", "$0, !align !{i64 3}"),
          new Fault("= (?:add|mul|sub) .*", "$0, !fpmath !{float 1.0}"),
          new Fault("= icmp .*", "$0, !invariant.group !{}"),
          new Fault("= getelementptr .*", "$0, !dereferenceable !{i64 8}"),
          new Fault("(  store .*)!tbaa !\\d+", "$1!tbaa !{!{}}"),
          new Fault("  store .*", "$0, !alias.scope !{!{}}"),
          new Fault("  store .*", "$0, !llvm.access.group !{i32 1}"),
          new Fault("  br i1 (?!.*!prof).*", "$0, !prof !{!\"branch_weights\", i32 1}"),
          new Fault("  ret .*", "$0, !annotation !{}"),
          new Fault("  ret .*", "  store atomic i7 0, ptr null seq_cst, align 1 $0"),
          new Fault("  ret .*", "  call void null(i8 signext zeroext 0) $0"),
          new Fault("  ret .*", "  call void asm \"\", \"*r\"(ptr null) $0"),
          new Fault("  ret .*", "  call void null() [\"deopt\"(), \"deopt\"()] $0"),
          new Fault("  ret .*", "  %planted = alloca swifterror i8 $0"),
          new Fault(
              "  ret .*", "  %planted = atomicrmw fadd ptr null, float 0.0 seq_cst, !range !{} $0"),
          new Fault("(  call void @_Z\\w+\\(ptr )(?!addrspace)", "$1zeroext "),
          new Fault("(?<=  )call void @_Z", "musttail $0"),
          new Fault("(call void @llvm.mem\\w+[.\\w]*\\(.*)i1 false", "$1i1 poison"),
          new Fault("^(define .*\\(ptr )(?!addrspace)", "$1signext "),
          new Fault("^(define .*) (#\\d+)", "$1 $2 alwaysinline noinline"),
          new Fault("^(define .*) (#\\d+)", "$1 $2 \"frame-pointer\"=\"some\""),
          new Fault("^(declare (?!.*@llvm).*\\(ptr )(?!addrspace)", "$1inreg nest "),
          new Fault("^declare (?!.*@llvm)", "declare amdgpu_kernel i8 @planted() $0"),
          new Fault("^(@\\S+ = )private unnamed_addr constant", "$1common global"),
          new Fault("(DILocation\\(.*scope: )!\\d+", "$1!{}"),
          new Fault("(DILocalVariable\\(.*type: )!\\d+", "$1!{}"),
          new Fault("(DIDerivedType\\(tag: )DW_TAG_pointer_type", "$1DW_TAG_label"),
          new Fault("(distinct !DISubprogram\\(.*), unit: !\\d+", "$1"),
          new Fault("(DILexicalBlock\\(scope: )!\\d+", "$1!{}"),
          new Fault("(#dbg_declare\\(.*)DIExpression\\(\\)", "$1DIExpression(DW_OP_swap)"),
          new Fault(
              "(#dbg_declare\\(.*)DIExpression\\(\\)",
              "$1DIExpression(DW_OP_LLVM_fragment, 0, 999999)"));

  @Test
  void theChangedLineIsBlamed(@TempDir Path folder) {
    var as = Needs.tool("llvm-as-22");
    var modules = new ArrayList<List<String>>();
    for (var name : List.of("tasks.ll", "gemm-nvptx.ll", "tasks-numbered-debug.ll")) {
      modules.add(Run.read(Workloads.get(name)).lines().toList());
    }
    var random = new Random(1);
    var planted = new HashMap<String, Integer>();
    for (int i = 0; i < ROUNDS * FAULTS.size(); i++) {
      var fault = FAULTS.get(i % FAULTS.size());
      var pattern = Pattern.compile(fault.pattern);
      var fitting =
          modules.stream().filter(each -> each.stream().anyMatch(pattern.asPredicate())).toList();
      assertThat(fitting).as("%s", fault).isNotEmpty();
      var lines = new ArrayList<>(fitting.get(random.nextInt(fitting.size())));
      var places =
          IntStream.range(0, lines.size())
              .filter(at -> pattern.matcher(lines.get(at)).find())
              .toArray();
      int place = places[random.nextInt(places.length)];
      lines.set(place, pattern.matcher(lines.get(place)).replaceFirst(fault.replacement));
      var file = Run.write(folder.resolve(i + ".ll"), String.join("\n", lines));
      var plain = Run.of(as, "-disable-output", "-disable-symbolication", file).err();
      assertThat(plain).as("%s", fault).doesNotContain(": error: ");
      if (!plain.isEmpty()) {
        planted.put(file.toString(), place + 1);
      }
    }

    int blamed = 0;
    var missed = new ArrayList<String>();
    var others = new ArrayList<String>();
    for (var report : Run.report("check", "--stage", "verify", "--llvm", "22", planted.keySet())) {
      var path = report.path("path").asText();
      var found = Run.coded(report, "verifier");
      var right =
          found.stream().filter(each -> each.path("line").asInt() == planted.get(path)).toList();
      var summary =
          Run.read(Path.of(path)).lines().toList().get(planted.get(path) - 1)
              + " on "
              + planted.get(path)
              + ": "
              + found.stream()
                  .limit(4)
                  .map(each -> each.path("line") + " " + each.path("message"))
                  .toList();
      if (right.isEmpty()) {
        missed.add(summary);
      } else if (right.size() < found.size()) {
        others.add(summary);
      } else {
        blamed++;
      }
    }
    System.out.printf(
        "Planted faults: of %d, %d are shown on their line alone, %d on others too, and %d not on it%n",
        planted.size(), blamed, others.size(), missed.size());
    assertThat(planted.size() * 10).isGreaterThanOrEqualTo(ROUNDS * FAULTS.size() * 9);
    assertThat(missed).isEmpty();
    // What refers to a broken node is broken too, and LLVM says so.
    assertThat(others).allMatch(summary -> summary.startsWith("!"));
  }
}
