package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The fixes that move an alloca, or put a memory intrinsic in place of a store. */
record HazardFixes(Snapshot snapshot, Part function, Numbering numbering) {
  List<Rewrite> of(Diagnostic finding) {
    var inst = Body.of(function).instructionFrom(finding.span().start() - function.start());
    if (inst != null && finding.fix() instanceof Fix.Hoist hoist) {
      return List.of(hoist(inst, hoist));
    } else if (inst != null && finding.fix() instanceof Fix.MemoryIntrinsic intrinsic) {
      return intrinsics(inst, intrinsic);
    }
    return List.of();
  }

  private Rewrite hoist(Inst alloca, Fix.Hoist fix) {
    var condition =
        fix.keepers().isEmpty()
            ? ""
            : " (right unless " + String.join(" or ", fix.keepers()) + " keeps the address)";
    return Rewrite.attempt(
        "Move " + alloca.result() + " to the entry block" + condition, () -> hoisting(alloca));
  }

  private List<Edit> hoisting(Inst alloca) {
    var value = requireNonNull(alloca.result());
    var edits = new ArrayList<Edit>();
    var name = value.name();
    // A number would be out of order in its new place.
    if (name.isNumbered()) {
      numbering.requirePlainNumbers();
      name = numbering.unused("alloca" + name.spelling(), Set.of());
      edits.addAll(numbering.without(Set.of(value)));
      for (var use : value.uses()) {
        edits.add(new Edit(use.span().shift(function.start()), name.toString()));
      }
    }
    var text = snapshot.text();
    int first = span(Body.of(function).instructions().get(0)).start();
    var moved = name + " = " + text.slice(fromOpcode(alloca));
    edits.add(Edit.insert(first, moved + text.lineEnd() + "  "));
    edits.add(Deletion.removal(snapshot, span(alloca)));
    return edits;
  }

  /** For a load that is only stored, or a store of zeroes. */
  private List<Rewrite> intrinsics(Inst access, Fix.MemoryIntrinsic fix) {
    if (access.opcode() == Opcode.STORE) {
      return List.of(Rewrite.attempt("Clear it with llvm.memset", () -> clearing(access, fix)));
    }
    var title = "Copy it with llvm.memcpy";
    if (!fix.mayOverlap()) {
      return List.of(Rewrite.attempt(title, () -> copying(access, "memcpy", fix)));
    }
    return List.of(
        Rewrite.attempt(
            title + " (right unless the two overlap in part)",
            () -> copying(access, "memcpy", fix)),
        Rewrite.attempt("Copy it with llvm.memmove", () -> copying(access, "memmove", fix)));
  }

  private List<Edit> clearing(Inst store, Fix.MemoryIntrinsic fix) {
    var callee = "llvm.memset.p" + space(store, 1) + ".i64";
    var edits = new ArrayList<Edit>();
    edits.add(call(store, callee, pointer(store, 1, List.of()) + ", i8 0", fix));
    declare(callee, store.operand(1).type() + ", i8", edits);
    return edits;
  }

  private List<Edit> copying(Inst load, String intrinsic, Fix.MemoryIntrinsic fix) {
    numbering.requirePlainNumbers();
    var value = requireNonNull(load.result());
    var store = requireNonNull(value.uses().get(0).user());
    var callee = "llvm.%s.p%d.p%d.i64".formatted(intrinsic, space(store, 1), space(load, 0));
    var renumbering = numbering.without(Set.of(value));
    var edits = new ArrayList<>(renumbering);
    edits.removeIf(edit -> span(load).contains(edit.span()) || span(store).contains(edit.span()));
    var pointers = pointer(store, 1, renumbering) + ", " + pointer(load, 0, renumbering);
    edits.add(Deletion.removal(snapshot, span(load)));
    edits.add(call(store, callee, pointers, fix));
    declare(callee, store.operand(1).type() + ", " + load.operand(0).type(), edits);
    return edits;
  }

  private Edit call(Inst store, String callee, String first, Fix.MemoryIntrinsic fix) {
    var call = "call void @%s(%s, i64 %s, i1 false)".formatted(callee, first, fix.bytes());
    for (var attachment : store.syntax().attachments()) {
      if (attachment.kind().equals("dbg")) {
        call += ", " + snapshot.text().slice(span(store, attachment.span()));
      }
    }
    return new Edit(span(store), call);
  }

  /** The operand as an argument, with the access's alignment and its name after some edits. */
  private String pointer(Inst access, int index, List<Edit> edits) {
    var operand = access.operand(index);
    var span = span(access, operand.valueSpan());
    var own =
        edits.stream()
            .filter(edit -> span.contains(edit.span()))
            .map(edit -> edit.shift(-span.start()))
            .toList();
    var align = Attribute.find(access.syntax().attributes(), "align");
    return operand.type()
        + align.map(each -> " align " + each.value()).orElse("")
        + " "
        + Edit.apply(snapshot.text().slice(span), own);
  }

  private static int space(Inst access, int index) {
    if (access.operand(index).type() instanceof Type.Pointer pointer && pointer.space() >= 0) {
      return pointer.space();
    }
    throw new Refused("The address space of the pointer is not written as a number.");
  }

  private void declare(String callee, String first, List<Edit> edits) {
    if (!snapshot.symbols().defines(new Name(Name.Space.GLOBAL, callee))) {
      var lineEnd = snapshot.text().lineEnd();
      var declaration = "declare void @%s(%s, i64, i1)".formatted(callee, first);
      edits.add(Edit.insert(function.span().end(), lineEnd + lineEnd + declaration));
    }
  }

  private Span fromOpcode(Inst inst) {
    return span(inst, new Span(inst.syntax().opcodeStart(), inst.syntax().span().end()));
  }

  private Span span(Inst inst) {
    return span(inst, inst.syntax().span());
  }

  private Span span(Inst inst, Span part) {
    return inst.place(part).shift(function.start());
  }
}
