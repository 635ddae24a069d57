package dev.irlens.passes.source;

import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the instructions and parameters of an extract. Each value is named after its number, and
 * each instruction gets the number as the line of its debug location. Real lines would make the
 * copy, and so the cached results, change whenever a function moves.
 */
final class Annotator {
  static final String VERSION_FLAG = "!{i32 2, !\"Debug Info Version\", i32 3}";

  /** Above the metadata numbers of any real module. */
  private static final long UNIT = 2_000_000_000L;

  /** What follows a loop node's reference to itself. */
  private static final Pattern LOOP_PROPERTIES = Pattern.compile("(?s)[^{]*\\{\\s*!\\d+(.*)}");

  private final List<Site> sites = new ArrayList<>();
  private final StringBuilder nodes = new StringBuilder();
  private long nextNode = UNIT + 2;
  private boolean versionIsSet;
  private final Snapshot snapshot;
  private final boolean describesParameters;
  private final boolean locatesLoops;

  /** What is annotated besides the instructions. */
  enum Extra {
    NOTHING,
    PARAMETERS,
    LOOPS
  }

  /** A loop, and the node that its back edge has in the text. */
  private record Loop(Block header, @Nullable Name node) {}

  Annotator(Snapshot snapshot, Extra extra) {
    this.snapshot = snapshot;
    describesParameters = extra == Extra.PARAMETERS;
    locatesLoops = extra == Extra.LOOPS;
  }

  /** Annotates one function. */
  final class Marks {
    private final Body body;
    private final long subprogram = nextNode++;
    private final int firstInstruction;
    private final StringBuilder parameterValues = new StringBuilder();
    private final Map<Local, String> names = new HashMap<>();

    private final Map<Loop, Long> loops = new HashMap<>();

    private Marks(Name function, Body body) {
      this.body = body;
      for (var local : body.locals()) {
        if (local.kind() == Local.Kind.PARAMETER) {
          sites.add(new Site(function, -1, local.name()));
          names.put(local, Annotated.tag(sites.size()));
          if (describesParameters) {
            describe(local, names.size());
          }
        } else if (local.kind() == Local.Kind.BLOCK) {
          names.put(local, blockName(local.name()));
        }
      }
      firstInstruction = sites.size() + 1;
      for (var inst : body.instructions()) {
        sites.add(Site.of(function, inst));
        names.put(inst.result(), Annotated.tag(sites.size()));
      }
      nodes.append(
          "!%d = distinct !DISubprogram(name: \"f\", file: !%d, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !%d)\n"
              .formatted(subprogram, UNIT + 1, UNIT));
    }

    /**
     * What goes before an instruction: the label that the text leaves out, and the parameters'
     * debug values.
     */
    String before(Inst inst) {
      var label = inst.block().label();
      boolean unlabelled =
          label.span().length() == 0 && inst.block().instructions().get(0).equals(inst);
      return (unlabelled ? names.get(label) + ":\n" : "")
          + (inst.index() == 0 ? parameterValues : "");
    }

    /** Every LLVM reads the intrinsic, and only later ones read debug records. */
    private void describe(Local parameter, int position) {
      parameterValues.append(
          ("call void @llvm.dbg.value(metadata %s %%%s, metadata !DILocalVariable(name: \"p\", arg: %d, scope: !%d, line: %d,"
                  + " type: !DIBasicType(name: \"t\")), metadata !DIExpression()), !dbg !DILocation(line: 0, scope: !%d)\n")
              .formatted(
                  parameter.parameterType(),
                  names.get(parameter),
                  position,
                  subprogram,
                  sites.size(),
                  subprogram));
    }

    void mark(Statement statement, @Nullable Inst inst, List<Edit> edits) {
      var span = statement.span();
      if (statement instanceof Statement.Signature header) {
        for (int i = 0; i < header.parameters().size(); i++) {
          var parameter = header.parameters().get(i);
          var tag = "%" + names.get(body.locals().get(i));
          edits.add(
              parameter.name() == null
                  ? Edit.insert(parameter.span().end(), " " + tag)
                  : new Edit(parameter.name().span(), tag));
        }
        edits.add(Edit.insert(span.end() - 1, " !dbg !" + subprogram + " "));
        return;
      }
      for (var ref : statement.refs()) {
        var local =
            inst != null && ref.role() == Ref.Role.DEFINITION
                ? inst.result()
                : body.local(ref.name());
        if (local != null && ref.role() != Ref.Role.FOREIGN_BLOCK) {
          edits.add(
              new Edit(
                  ref.span(),
                  statement instanceof Statement.Label
                      ? names.get(local) + ":"
                      : "%" + names.get(local)));
        }
      }
      if (inst != null) {
        // LLVM upgrades some old intrinsics to ones that yield nothing, which a name would prevent.
        if (inst.result() != null
            && statement.definition() == null
            && !inst.result().uses().isEmpty()) {
          edits.add(Edit.insert(span.start(), "%" + names.get(inst.result()) + " = "));
        }
        edits.add(Edit.insert(span.end(), ", !dbg " + location(inst) + loopAttachment(inst)));
      }
    }

    private String location(Inst inst) {
      return "!DILocation(line: "
          + (firstInstruction + inst.index())
          + ", column: 1, scope: !"
          + subprogram
          + ")";
    }

    /** For a back edge. It overrides the one before it, which keeps its operands in the copy. */
    private String loopAttachment(Inst inst) {
      var block = inst.block();
      if (!locatesLoops || !inst.opcode().isTerminator() || !body.dominators().isReachable(block)) {
        return "";
      }
      for (var next : block.successors()) {
        if (body.dominators().dominates(next, block)) {
          var own =
              inst.syntax().attachments().stream()
                  .filter(each -> each.kind().equals("llvm.loop"))
                  .findFirst();
          var loop = new Loop(next, own.map(Attachment::node).orElse(null));
          return ", !llvm.loop !" + loops.computeIfAbsent(loop, this::describe);
        }
      }
      return "";
    }

    private long describe(Loop loop) {
      var written =
          Optional.ofNullable(loop.node)
              .flatMap(snapshot::definition)
              .map(placed -> snapshot.text().slice(placed.span()))
              .orElse("");
      var properties = LOOP_PROPERTIES.matcher(written);
      boolean kept = properties.matches() && !written.contains("!DI");
      long node = nextNode++;
      nodes.append(
          "!%d = distinct !{!%d, %s%s}\n"
              .formatted(
                  node,
                  node,
                  location(loop.header.instructions().get(0)),
                  kept ? properties.group(1) : ""));
      return node;
    }
  }

  Marks function(Name name, Body body) {
    return new Marks(name, body);
  }

  /** Numbered blocks need a name once the values that share their counter have one. */
  static String blockName(Name block) {
    return block.isNumbered() ? "irlens.block." + block.spelling() : block.spelling();
  }

  void versionIsSet() {
    versionIsSet = true;
  }

  List<Site> sites() {
    return sites;
  }

  String metadata() {
    return """
        !llvm.dbg.cu = !{!%d}
        !%d = distinct !DICompileUnit(language: DW_LANG_C99, file: !%d, isOptimized: true, emissionKind: %s)
        !%d = !DIFile(filename: "%s", directory: "")
        """
            .formatted(
                UNIT,
                UNIT,
                UNIT + 1,
                describesParameters ? "FullDebug" : "DebugDirectivesOnly",
                UNIT + 1,
                Annotated.FILE)
        + (describesParameters
            ? "declare void @llvm.dbg.value(metadata, metadata, metadata)\n"
            : "")
        + (versionIsSet
            ? ""
            : "!llvm.module.flags = !{!%d}\n!%d = %s\n".formatted(nextNode, nextNode, VERSION_FLAG))
        + nodes;
  }
}
