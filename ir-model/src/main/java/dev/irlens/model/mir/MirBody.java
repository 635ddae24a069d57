package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The blocks of a machine function, read line by line. What fits nothing is an instruction. */
public final class MirBody {
  private final List<MirBlock> blocks = new ArrayList<>();
  private final List<Mention> mentions = new ArrayList<>();

  private @Nullable MirToken label;
  private @Nullable List<Mention> successors;
  private List<String> liveIns = new ArrayList<>();
  private List<MirInstruction> instructions = new ArrayList<>();
  private boolean inBundle;
  private int end;

  MirBody(String text, Span span) {
    for (var line : Line.in(text, span)) {
      if (line.hasContent() && !line.startsWith(';')) {
        var tokens = new ArrayList<>(MirLexer.tokens(text, line.span()));
        tokens.removeIf(token -> token.kind() == MirToken.Kind.COMMENT);
        if (!tokens.isEmpty()) {
          readLine(tokens);
          end = tokens.get(tokens.size() - 1).end();
        }
      }
    }
    closeBlock();
  }

  public List<MirBlock> blocks() {
    return blocks;
  }

  public List<MirInstruction> instructions() {
    return blocks.stream().flatMap(block -> block.instructions().stream()).toList();
  }

  public Optional<MirBlock> blockAt(int offset) {
    return blocks.stream().filter(block -> block.span().touches(offset)).findFirst();
  }

  public Optional<MirInstruction> instructionAt(int offset) {
    return blockAt(offset).stream()
        .flatMap(block -> block.instructions().stream())
        .filter(instruction -> instruction.span().touches(offset))
        .findFirst();
  }

  List<Mention> mentions() {
    return mentions;
  }

  private void readLine(List<MirToken> tokens) {
    var first = tokens.get(0);
    if (first.kind() == MirToken.Kind.BLOCK_LABEL) {
      closeBlock();
      label = first;
      mentions.addAll(mentionsIn(tokens));
    } else if (first.is("successors")) {
      var listed = mentionsIn(tokens);
      mentions.addAll(listed);
      var all = successors == null ? new ArrayList<Mention>() : successors;
      listed.stream().filter(each -> each.kind() == Mention.Kind.BLOCK).forEach(all::add);
      successors = all;
    } else if (first.is("liveins")) {
      tokens.stream()
          .filter(token -> token.kind() == MirToken.Kind.PHYSICAL_REGISTER)
          .forEach(token -> liveIns.add(token.text()));
    } else {
      readInstructions(tokens);
    }
  }

  /** The braces of a bundle end an instruction as the end of a line does. */
  private void readInstructions(List<MirToken> tokens) {
    int start = 0;
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      var token = tokens.get(i);
      boolean opens = token.is("{") && (i == 0 || !tokens.get(i - 1).is("!"));
      if (depth <= 0 && (opens || token.is("}"))) {
        addInstruction(tokens.subList(start, i));
        inBundle = opens;
        start = i + 1;
      } else {
        depth += token.nesting();
      }
    }
    addInstruction(tokens.subList(start, tokens.size()));
  }

  private void addInstruction(List<MirToken> tokens) {
    if (!tokens.isEmpty()) {
      var instruction = MirInstruction.of(tokens, inBundle);
      instructions.add(instruction);
      mentions.addAll(instruction.mentions());
    }
  }

  private void closeBlock() {
    if (label != null) {
      var span = new Span(label.start(), end);
      blocks.add(new MirBlock(blocks.size(), label, span, successors, liveIns, instructions));
    }
    successors = null;
    liveIns = new ArrayList<>();
    instructions = new ArrayList<>();
    inBundle = false;
  }

  private static List<Mention> mentionsIn(List<MirToken> tokens) {
    return tokens.stream().flatMap(token -> Mention.in(token, Mention.Role.USE).stream()).toList();
  }
}
