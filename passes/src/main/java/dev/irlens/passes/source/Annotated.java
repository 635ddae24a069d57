package dev.irlens.passes.source;

import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Attachment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** An annotated copy, and the way back from what LLVM prints about it to the user's text. */
public final class Annotated {
  static final String FILE = "irlens.ll";

  private static final Pattern LOCATION =
      Pattern.compile(Pattern.quote(FILE) + "(?::|\", line )(\\d{1,9})");
  private static final Pattern LINE_FIELD = Pattern.compile("\\bline: (\\d{1,9})");
  private static final Pattern TAG = Pattern.compile("irl(\\d{1,9})_");

  /** What inlining, cloning and splitting add to the name of a value that is still the same. */
  private static final Pattern SAME_VALUE =
      Pattern.compile("irl\\d+_(?:\\.(?:i|lcssa|us|spill|reload|addr|resume)|\\d)*");

  private final byte[] bytes;
  private final List<Site> sites;

  /**
   * Where a value in LLVM's output comes from.
   *
   * @param exact whether it is that very value, and not one that a pass made from it
   */
  public record Origin(Site site, boolean exact) {}

  Annotated(byte[] bytes, List<Site> sites) {
    this.bytes = bytes;
    this.sites = sites;
  }

  static String tag(int number) {
    return "irl" + number + "_";
  }

  /** Callers do not change it. */
  public byte[] bytes() {
    return bytes;
  }

  /** The instruction that a debug line stands for. */
  public Optional<Site> atLine(int line) {
    return line >= 1 && line <= sites.size() ? Optional.of(sites.get(line - 1)) : Optional.empty();
  }

  /** The debug line of an instruction; 0 if the copy lacks it. */
  public int numberOf(Site site) {
    return sites.indexOf(site) + 1;
  }

  /** The first location that a message names. */
  public Optional<Site> locatedIn(String message) {
    return first(LOCATION, message);
  }

  /** The instruction that the text of a debug location or variable stands for. */
  public Optional<Site> ofLocationNode(String node) {
    return first(LINE_FIELD, node);
  }

  public Optional<Origin> ofName(String name) {
    return first(TAG, name).map(site -> new Origin(site, SAME_VALUE.matcher(name).matches()));
  }

  /** Goes by the name of an instruction in LLVM's output, and else by its location. */
  public Optional<Origin> of(Inst inst, Snapshot output) {
    return Optional.ofNullable(inst.result())
        .flatMap(result -> ofName(result.name().spelling()))
        .or(() -> locate(inst, output).map(site -> new Origin(site, false)));
  }

  public Optional<Site> locate(Inst inst, Snapshot output) {
    return inst.syntax().attachments().stream()
        .filter(each -> each.kind().equals("dbg"))
        .map(Attachment::node)
        .filter(Objects::nonNull)
        .flatMap(node -> output.symbols().sites(node).stream())
        .findFirst()
        .flatMap(site -> ofLocationNode(site.text()));
  }

  /**
   * Whether the text of a module still defines the value, or for an instruction without one has its
   * location.
   */
  public boolean survivesIn(Site site, String module) {
    int number = numberOf(site);
    return site.value() == null
        ? module.contains("DILocation(line: " + number + ",")
        : Pattern.compile("%" + tag(number) + "\\d* = ").matcher(module).find();
  }

  private Optional<Site> first(Pattern number, String text) {
    return number
        .matcher(text)
        .results()
        .flatMap(found -> atLine(Integer.parseInt(found.group(1))).stream())
        .findFirst();
  }
}
