package dev.irlens.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.irlens.model.debug.DebugInfo;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebugInfoTest {
  private static final String MODULE =
      """
      define void @f(ptr %p) !dbg !1 {
        %slot = alloca [8 x float]
        %v = load float, ptr %p, !dbg !20
        RECORD
        ret void
      }
      !0 = !DIFile(filename: "k.c", directory: "/src")
      !1 = distinct !DISubprogram(name: "f", file: !0, line: 1)
      !2 = distinct !DISubprogram(name: "helper", file: !DIFile(filename: "/lib/h.h", directory: "/src"), line: 7)
      !3 = !DIBasicType(name: "float", size: 32)
      !4 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 256, elements: !{!DISubrange(count: 2), !DISubrange(count: 4)})
      !5 = !DIDerivedType(tag: DW_TAG_typedef, name: "Tile", baseType: !4)
      !6 = !DICompositeType(tag: DW_TAG_structure_type, size: 288, elements: !{!7, !8})
      !7 = !DIDerivedType(tag: DW_TAG_member, name: "scale", baseType: !3, size: 32)
      !8 = !DIDerivedType(tag: DW_TAG_member, name: "cells", baseType: !5, size: 256, offset: 32)
      !9 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !9)
      !10 = !DILocalVariable(name: "x", scope: !1, line: 2, type: !3)
      !11 = !DILocalVariable(name: "tile", scope: !1, file: !0, line: 3, type: !5)
      !12 = !DILocalVariable(name: "state", scope: !1, file: !0, line: 4, type: !6)
      !13 = !DILocalVariable(name: "round", scope: !13, type: !9)
      !20 = !DILocation(line: 8, column: 3, scope: !2, inlinedAt: !21)
      !21 = !DILocation(line: 5, column: 9, scope: !1)
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "#dbg_value(float %v, !10, !DIExpression(), !21)                                  | v    | `x` (k.c:2) 4",
        "#dbg_value(float %v, !11, !DIExpression(DW_OP_LLVM_fragment, 192, 32), !21)      | v    | `tile[1][2]` (k.c:3) 4",
        "#dbg_value(float %v, !12, !DIExpression(DW_OP_LLVM_fragment, 64, 32), !21)       | v    | `state.cells[0][1]` (k.c:4) 4",
        "#dbg_value(float %v, !10, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !21) | v | `x` (k.c:2) 4",
        "#dbg_value(float %v, !10, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !21) | v | ''",
        "#dbg_value(!DIArgList(float %v), !10, !DIExpression(), !21)                      | v    | ''",
        "#dbg_value(float %v, !13, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !21)         | v    | `round` 1",
        "#dbg_declare(ptr %slot, !11, !DIExpression(), !21)                               | slot | `tile` (k.c:3) 32",
        "#dbg_declare(ptr %slot, !11, !DIExpression(DW_OP_deref), !21)                    | slot | ''",
        "#dbg_value(ptr %slot, !10, !DIExpression(), !21)                                 | slot | ''",
        "#dbg_assign(i1 poison, !11, !DIExpression(), !0, ptr %slot, !DIExpression(), !21) | slot | `tile` (k.c:3) 32",
        "call void @llvm.dbg.declare(metadata ptr %slot, metadata !11, metadata !DIExpression()), !dbg !21 | slot | `tile` (k.c:3) 32",
        "call void @llvm.dbg.value(metadata ptr %p, metadata !10, metadata !DIExpression()), !dbg !21 | p | `x` (k.c:2) 4"
      })
  void aValueIsTheVariableThatARecordSaysItIs(String record, String value, String expected) {
    assertThat(variables(MODULE.replace("RECORD", record), value)).isEqualTo(expected);
  }

  @Test
  void anArrayWithoutRecordsIsProbableOnlyWhileNoOtherFits() {
    var text =
        MODULE
            .replace("RECORD", "store float %v, ptr %slot, !dbg !21")
            .replace("line: 1)", "line: 1, retainedNodes: !{!10, !11})");
    assertThat(variables(text, "slot")).isEqualTo("probably `tile` (k.c:3) 32");
    assertThat(variables(text, "v")).isEmpty();
    assertThat(
            variables(
                text.replace("!10, !11}", "!11, !12}").replace("type: !6", "type: !5"), "slot"))
        .isEmpty();
  }

  @Test
  void anInlinedInstructionIsLocatedInItsFunctionsOwnFile() {
    var text = MODULE.replace("RECORD", "");
    var snapshot = Snapshot.of(text);
    var info = new DebugInfo(snapshot);
    assertThat(info.lineAt(text.indexOf("%v ="))).contains(new SourceLine("/src/k.c", 5, 9));
    assertThat(info.lineAt(text.indexOf("@f"))).contains(new SourceLine("/src/k.c", 1, 0));
    var function = info.of(snapshot.functions().get(0));
    assertThat(
            function.calls(function.body().instructions().get(1)).stream()
                .map(call -> call.function() + " " + call.place().file()))
        .containsExactly("helper /lib/h.h", "f /src/k.c");
  }

  private static String variables(String text, String value) {
    var snapshot = Snapshot.of(text);
    var function = new DebugInfo(snapshot).of(snapshot.functions().get(0));
    return function.variablesOf(function.body().local(new Name(Name.Space.LOCAL, value))).stream()
        .map(each -> each.describe() + " " + each.size())
        .collect(joining());
  }
}
