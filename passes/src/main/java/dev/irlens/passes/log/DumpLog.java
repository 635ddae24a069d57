package dev.irlens.passes.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.ToolException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A log of {@code -print-after-all}, {@code -print-before-all} or {@code -print-changed}. Only the
 * places of its dumps are held, and a text is read when it is asked for.
 */
public final class DumpLog {
  /** In bytes. */
  private static final int LARGEST_DUMP = 32 << 20;

  private static final Pattern SLOT_INDEX = Pattern.compile("(?:\\d++B)?\\t");
  private static final Pattern COLOUR = Pattern.compile("\\x1B\\[[\\d;]*+m");

  /**
   * How a function differs from its dump before.
   *
   * @param partial whether the texts have only the blocks of a loop
   * @param earlierPasses loop passes whose work is in this change too, as they print no whole
   *     function
   * @param before empty for the first dump
   * @param after empty where the function is gone
   */
  public record Change(
      String pass,
      boolean machine,
      boolean partial,
      List<String> earlierPasses,
      String before,
      String after) {
    public String title() {
      if (partial) {
        return pass + " (one loop)";
      } else if (before.isEmpty() && !pass.equals(DumpScanner.AT_START)) {
        return "First dump, after " + pass;
      } else if (after.isEmpty()) {
        // The inliner deletes functions without printing anything of them.
        return "Deleted by " + pass + " or before it";
      }
      return earlierPasses.isEmpty()
          ? pass
          : pass + " (with " + String.join(", ", earlierPasses) + ")";
    }
  }

  private final Path file;
  private final Map<String, List<Printing>> printings;

  private DumpLog(Path file, Map<String, List<Printing>> printings) {
    this.file = file;
    this.printings = printings;
  }

  /**
   * Scans the log.
   *
   * @throws ToolException if it has no dumps, or too many
   */
  public static DumpLog of(Path file, Cancellation cancellation) throws IOException {
    try (var in = Files.newInputStream(file)) {
      var printings = DumpScanner.scan(in, cancellation);
      if (printings.isEmpty()) {
        throw new ToolException(
            "This log has no dump of a function. Make one with -print-changed or -print-after-all, and keep standard error.");
      }
      return new DumpLog(file, printings);
    }
  }

  /** Their names without a sigil, in the order in which they are first printed. */
  public List<String> functions() {
    return List.copyOf(printings.keySet());
  }

  /** Gives the changes of a function in order, for as long as the visitor returns true. */
  public void visit(String function, Predicate<Change> visitor) throws IOException {
    var all = printings.getOrDefault(function, printings.get(function.replaceFirst("^@", "")));
    if (all == null) {
      throw new ToolException("This log has no dump of " + function + ".");
    }
    try (var log = new RandomAccessFile(file.toFile(), "r")) {
      var reader = new ChangeReader();
      for (var printing : all) {
        var change = reader.next(printing, read(log, printing));
        if (change != null && !visitor.test(change)) {
          return;
        }
      }
    }
  }

  private static String read(RandomAccessFile log, Printing printing) throws IOException {
    if (printing.length() > LARGEST_DUMP) {
      throw new ToolException(
          "A dump of this function has more than "
              + (LARGEST_DUMP >> 20)
              + " MB, which irlens does not show.");
    }
    var bytes = new byte[(int) printing.length()];
    log.seek(printing.start());
    log.readFully(bytes);
    boolean indexed = printing.machine() && printing.form() == Printing.Form.WHOLE;
    return new String(bytes, UTF_8)
        .lines()
        .map(line -> line.substring(indexed ? slotIndexLength(line) : 0) + "\n")
        .collect(joining());
  }

  static int slotIndexLength(String line) {
    var index = SLOT_INDEX.matcher(line);
    return index.lookingAt() ? index.end() : 0;
  }

  /** Holds the last text of one function. */
  private static final class ChangeReader {
    private String whole = "";

    /** Its blocks with what loop passes have printed since, once one has. */
    private @Nullable Map<String, String> blocks;

    private final Set<String> loopPasses = new LinkedHashSet<>();

    @Nullable Change next(Printing printing, String text) {
      return switch (printing.form()) {
        case WHOLE -> ofWhole(printing, text);
        case LOOP -> ofLoop(printing, text);
        case DIFF -> {
          var plain = COLOUR.matcher(text).replaceAll("");
          yield new Change(
              printing.pass(),
              printing.machine(),
              false,
              List.of(),
              side(plain, '+'),
              side(plain, '-'));
        }
      };
    }

    private Change ofWhole(Printing printing, String text) {
      var change =
          new Change(
              printing.pass(), printing.machine(), false, List.copyOf(loopPasses), whole, text);
      whole = text;
      blocks = null;
      loopPasses.clear();
      return change;
    }

    private @Nullable Change ofLoop(Printing printing, String text) {
      var known = blocks == null ? Blocks.of(whole) : blocks;
      blocks = known;
      var now = Blocks.of(text);
      var before =
          now.keySet().stream().map(known::get).filter(Objects::nonNull).collect(joining("\n"));
      var after = String.join("\n", now.values());
      if (Blocks.same(before, after)) {
        return null;
      }
      known.putAll(now);
      loopPasses.add(printing.pass());
      return new Change(printing.pass(), false, true, List.of(), before, after);
    }

    private static String side(String diff, char without) {
      return diff.lines()
          .filter(line -> !line.isEmpty() && line.charAt(0) != without)
          .map(line -> line.substring(1) + "\n")
          .collect(joining());
    }
  }
}
