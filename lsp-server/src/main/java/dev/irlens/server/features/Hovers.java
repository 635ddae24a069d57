package dev.irlens.server.features;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.debug.DebugInfo;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.document.Placed;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.document.Text;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Token;
import dev.irlens.model.types.Types;
import dev.irlens.passes.coro.Coroutines;
import dev.irlens.passes.source.Site;
import dev.irlens.server.schedule.View;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is said of the token under the pointer. */
public final class Hovers {
  static final int MOST_LISTED = 24;

  /** Markdown, and the text it is about. */
  public record Shown(Span span, String markdown) {}

  private final @Nullable Consultation llvm;
  private final View view;
  private final Snapshot snapshot;
  private final Markdown out;

  private Hovers(View view, @Nullable Consultation llvm) {
    this.llvm = llvm;
    this.view = view;
    this.snapshot = view.snapshot();
    out = new Markdown(view.request().file());
  }

  /** Without a consultation, only what the view holds. */
  public static Optional<Shown> at(View view, @Nullable Consultation llvm, int offset) {
    return view.snapshot()
        .statementAt(offset)
        .flatMap(placed -> new Hovers(view, llvm).describe(placed, offset));
  }

  private Optional<Shown> describe(Placed placed, int offset) {
    var named = Referent.at(snapshot, offset).orElse(null);
    var tokens = named != null ? List.<Token>of() : snapshot.text().tokens(placed.span());
    var token =
        tokens.stream()
            .filter(each -> each.span().touches(offset))
            .min(
                Comparator.comparing(
                    each -> each.end() == offset || each.kind() == Token.Kind.PUNCTUATION))
            .orElse(null);
    var function = snapshot.functionAt(offset).orElse(null);
    if (named != null && named.referent() instanceof Referent.InFunction inner) {
      local(inner);
    } else if (named != null) {
      global(named.referent().name());
    } else if (token != null) {
      word(placed, tokens, token);
      if (function != null
          && placed.statement() instanceof Statement.Instruction inst
          && inst.opcodeSpan().shift(placed.base()).equals(token.span())) {
        var source = new DebugInfo(snapshot).of(function);
        new SourceHover(source, out)
            .instruction(
                requireNonNull(
                    source.body().instructionFrom(placed.span().start() - function.start())));
      }
    }
    boolean onOperand =
        named != null
            && named.referent() instanceof Referent.InFunction inner
            && !placed.span().contains(inner.definitions(snapshot).get(0));
    if (function != null
        && !onOperand
        && placed.statement() instanceof Statement.Instruction inst
        && Coroutines.isLandmark(inst)) {
      var body = Body.of(function);
      new FrameHover(view, function, body, out)
          .landmark(requireNonNull(body.instructionFrom(placed.span().start() - function.start())));
    }
    if (llvm != null && function != null && function.name() != null) {
      knowledge(
          new KnowledgeHover(llvm, function, out),
          placed,
          function,
          named != null ? named.referent() : null,
          token);
    }
    return out.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Shown(
                named != null ? named.span() : token != null ? token.span() : placed.span(),
                out.toString()));
  }

  /** A call's remarks are also on its callee, and those of any instruction on its opcode. */
  private static void knowledge(
      KnowledgeHover hover,
      Placed placed,
      Part function,
      @Nullable Referent named,
      @Nullable Token token) {
    if (named instanceof Referent.InFunction inner && inner.function().equals(function)) {
      var block = inner.local().block();
      if (block != null) {
        hover.block(block, inner.body());
      } else {
        hover.value(inner.local());
      }
    } else if (placed.statement() instanceof Statement.Instruction inst) {
      boolean onCallee = named != null && named.name().equals(inst.callee());
      if (onCallee
          || (token != null && inst.opcodeSpan().shift(placed.base()).equals(token.span()))) {
        int start = placed.span().start() - function.start();
        hover.instruction(requireNonNull(Body.of(function).instructionFrom(start)));
      }
    } else if (named != null && named.name().equals(function.name())) {
      hover.header();
    }
  }

  private void local(Referent.InFunction inner) {
    var local = inner.local();
    var block = local.block();
    var inst = local.inst();
    if (block != null) {
      out.block("llvm", local.name().spelling() + ":");
      out.add(
          block.index() == 0
              ? "The entry block."
              : block.predecessors().isEmpty()
                  ? "No block branches here."
                  : "Predecessors: " + list(block.predecessors()));
      return;
    }
    var type = new Types(snapshot).of(local);
    out.block(
        "llvm",
        inst != null
            ? snapshot.text().slice(inst.span().shift(inner.function().start()))
            : (type == null ? "" : type + " ") + local);
    if (type != null) {
      out.add(
          "Type "
              + Markdown.code(type)
              + (inst == null
                  ? ", a parameter of " + Markdown.code(inner.function().name())
                  : ", in block " + Markdown.code(inst.block()))
              + ".");
    }
    new SourceHover(new DebugInfo(snapshot).of(inner.function()), out).value(local);
    var name = inner.function().name();
    if (name != null) {
      var site = inst == null ? new Site(name, -1, local.name()) : Site.of(name, inst);
      new FrameHover(view, inner.function(), inner.body(), out).value(local, site);
      new SpillHover(view, out).value(site);
    }
  }

  private void global(Name name) {
    var placed = snapshot.definition(name).orElse(null);
    var function = snapshot.function(name).orElse(null);
    boolean coroutine = function != null && Coroutines.usedIn(function);
    if (placed != null) {
      out.block("llvm", snapshot.text().slice(placed.span()).replaceFirst("\\s*\\{$", ""));
    }
    if (name.space() == Name.Space.GLOBAL) {
      view.report().names().full(name).ifPresent(plain -> out.block("cpp", plain));
      Glossary.intrinsic(name).ifPresent(entry -> out.add(entry.markdown()));
    } else if (name.space() == Name.Space.TYPE) {
      TypeHover.describe(snapshot, new Type.Named(name), out);
    } else if (name.space() == Name.Space.METADATA && placed != null) {
      MetadataHover.describe(snapshot, placed, out);
    }
    if (function != null) {
      new DebugInfo(snapshot)
          .of(function)
          .place()
          .ifPresent(place -> out.add("From " + out.link(place) + "."));
    }
    if (coroutine) {
      new FrameHover(view, requireNonNull(function), Body.of(function), out).frame();
    }
    if (function != null) {
      new SpillHover(view, out).function(function);
    }
  }

  private void word(Placed placed, List<Token> tokens, Token token) {
    int next = tokens.indexOf(token) + 1;
    var word = token.text().replace("\"", "");
    Glossary.word(word, kinds(placed, token, tokens.subList(0, next - 1)))
        .filter(entry -> word.equals(token.text()) != entry.isQuoted())
        .ifPresent(entry -> out.block("llvm", token.text()).add(entry.markdown()));
    if (token.text().equals("!dbg") && next < tokens.size()) {
      Optional.ofNullable(tokens.get(next).name())
          .flatMap(snapshot::definition)
          .ifPresent(node -> MetadataHover.describe(snapshot, node, out));
    }
    TypeHover.startingAt(tokens, next - 1)
        .ifPresent(type -> TypeHover.describe(snapshot, type, out.block("llvm", type.toString())));
  }

  /** What a word may be, as some mean one thing on a function and another on a parameter. */
  private static List<Glossary.Kind> kinds(Placed placed, Token token, List<Token> before) {
    var statement = placed.statement();
    boolean afterParameters =
        before.stream().mapToInt(Token::nesting).sum() == 0
            && before.stream()
                .dropWhile(
                    each -> each.kind() != Token.Kind.GLOBAL && each.kind() != Token.Kind.LOCAL)
                .anyMatch(each -> each.is(')'));
    boolean ofFunction =
        statement instanceof Statement.AttributeGroup || (afterParameters && !token.is("align"));
    boolean operation = before.stream().anyMatch(each -> each.is("atomicrmw"));
    return Arrays.stream(Glossary.Kind.values())
        .filter(kind -> kind != (ofFunction ? Glossary.Kind.PARAMETER : Glossary.Kind.FUNCTION))
        .filter(kind -> kind != Glossary.Kind.INSTRUCTION || !operation)
        .toList();
  }

  static String list(Collection<?> items) {
    var distinct = items.stream().distinct().toList();
    return distinct.stream().limit(MOST_LISTED).map(Markdown::code).collect(joining(", "))
        + (distinct.size() > MOST_LISTED
            ? " and " + (distinct.size() - MOST_LISTED) + " more"
            : "");
  }

  /** "line 3" or "lines 3, 7". */
  static String lines(Text text, Stream<Span> spans) {
    var numbers =
        spans.map(span -> text.position(span.start()).line() + 1).distinct().sorted().toList();
    return (numbers.size() == 1 ? "line " : "lines ") + list(numbers).replace("`", "");
  }
}
