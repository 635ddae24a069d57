package dev.irlens.passes.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.irlens.model.diagnostic.CallStack;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.ToolException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names the frames of a crash after the fact.
 *
 * @param program {@code llvm-symbolizer}, if there is one
 */
public record Symbolizer(@Nullable Path program, Llvm llvm) {
  private static final int MOST_ADDRESSES = 48;
  private static final int MOST_LINKS = 12;
  private static final List<String> FLAGS =
      List.of("--functions=linkage", "--inlining", "--demangle", "--no-debuginfod");
  private static final Pattern OF_SYSTEM =
      Pattern.compile(".*/(lib(c|pthread|stdc\\+\\+|c\\+\\+\\w*|gcc_s|system_\\w+)|ld)[.-][^/]*");

  /** A crash in one of these is their caller's fault. */
  private static final Pattern GENERIC_FILE = Pattern.compile("/c\\+\\+/|/llvm/(ADT|Support)/");

  private static final Pattern GENERIC_FUNCTION =
      Pattern.compile("^(std|__gnu_cxx)::|^llvm::(cast|dyn_cast|isa)\\w*$");
  private static final Pattern PLACE = Pattern.compile("(.+?):([1-9]\\d{0,8})(?::(\\d{1,9}))?");
  private static final Pattern INNERMOST_ARGUMENTS = Pattern.compile("(?<!operator)<[^<>]*>");

  private record Frame(String function, @Nullable SourceLine place) {
    boolean isGeneric() {
      return GENERIC_FUNCTION.matcher(function).find()
          || (place != null && GENERIC_FILE.matcher(place.file()).find());
    }

    @Override
    public String toString() {
      return place == null ? function : function + " (" + place + ")";
    }
  }

  /** The finding with its first frames in the message, and links to their source. */
  public Diagnostic named(Diagnostic crash) {
    var stack = crash.stack();
    var done = crash.withStack(new CallStack(List.of(), stack.links()));
    var addresses = calls(stack.addresses());
    if (addresses.isEmpty()) {
      return done;
    } else if (program == null) {
      return crash.message().contains(Failure.FRAME_START)
          ? done
          : done.withMessage(crash.message() + "\nBuild or install llvm-symbolizer to see where.");
    }
    var frames = lookUp(program, addresses);
    var first =
        frames.stream()
            .filter(frame -> !frame.isGeneric())
            .limit(FailureReader.MOST_FRAMES)
            .map(frame -> Failure.FRAME_START + frame)
            .collect(joining());
    if (first.isEmpty()) {
      return done;
    }
    var links = new ArrayList<>(stack.links());
    for (var frame : frames) {
      if (frame.place != null
          && new File(frame.place.file()).isFile()
          && links.size() < MOST_LINKS) {
        links.add(new CallStack.Link(frame.function, frame.place));
      }
    }
    return crash
        .withMessage(crash.message().replaceAll(Failure.FRAME_START + ".*", "") + first)
        .withStack(new CallStack(List.of(), links));
  }

  /**
   * The addresses below the signal handler, outside the system's libraries. That at which the
   * signal came is exact. The others are those after a call, which may belong to the next line.
   */
  private static List<CallStack.Address> calls(List<CallStack.Address> stack) {
    int trampoline = 0;
    while (trampoline < stack.size() && !isOfSystem(stack.get(trampoline))) {
      trampoline++;
    }
    // Where the C library is linked in, or only starts main, the handler is known by its name
    // alone.
    boolean seen = trampoline < stack.size() / 2;
    var calls = new ArrayList<CallStack.Address>();
    for (int i = seen ? trampoline + 1 : 0;
        i < stack.size() && calls.size() < MOST_ADDRESSES;
        i++) {
      var address = stack.get(i);
      if (!isOfSystem(address)) {
        int back = seen && i == trampoline + 1 ? 0 : 1;
        calls.add(new CallStack.Address(address.binary(), address.offset() - back));
      }
    }
    return calls;
  }

  private static boolean isOfSystem(CallStack.Address address) {
    return OF_SYSTEM.matcher(address.binary()).matches();
  }

  /**
   * The answer has a paragraph for each address, with two lines for each function inlined there.
   */
  private List<Frame> lookUp(Path symbolizer, List<CallStack.Address> addresses) {
    var question =
        addresses.stream()
            .map(each -> "\"%s\" 0x%x\n".formatted(each.binary(), each.offset()))
            .collect(joining());
    var binaries = addresses.stream().map(each -> Path.of(each.binary())).distinct().toList();
    String[] answers;
    try {
      answers =
          llvm.askOther(symbolizer, FLAGS, question.getBytes(UTF_8), binaries).text().split("\n\n");
    } catch (ToolException e) {
      // The crash is worth telling with the frames that LLVM has named itself.
      return List.of();
    }
    var frames = new ArrayList<Frame>();
    for (int i = 0; i < Math.min(answers.length, addresses.size()); i++) {
      var lines = answers[i].lines().toList();
      for (int row = 0; row + 1 < lines.size(); row += 2) {
        var function = brief(lines.get(row));
        if (!function.equals("??") && !FailureReader.HANDLER_FRAME.matcher(function).find()) {
          frames.add(new Frame(function, place(lines.get(row + 1), addresses.get(i).binary())));
        }
      }
    }
    return frames.stream().distinct().toList();
  }

  /** Without its result, template arguments and parameters. */
  private static String brief(String function) {
    var name = function.replace("(anonymous namespace)::", "").replace("decltype(auto) ", "");
    for (var shorter = name; ; name = shorter) {
      shorter = INNERMOST_ARGUMENTS.matcher(name).replaceAll("");
      if (shorter.equals(name)) {
        return name.replaceFirst("(?<!operator)\\(.*", "").replaceFirst("^.*(?<!operator) ", "");
      }
    }
  }

  private static @Nullable SourceLine place(String text, String binary) {
    var found = PLACE.matcher(text);
    if (!found.matches() || found.group(1).equals("??")) {
      return null;
    }
    int column = found.group(3) == null ? 0 : Integer.parseInt(found.group(3));
    return new SourceLine(
        inCheckout(found.group(1), binary), Integer.parseInt(found.group(2)), column);
  }

  /** A build may have relative paths, or have moved with its checkout. */
  private static String inCheckout(String file, String binary) {
    if (new File(file).isAbsolute() && new File(file).isFile()) {
      return Path.of(file).normalize().toString();
    }
    var relative = file.replaceFirst("^/(.*/)?(?=llvm/(lib|include|tools)/)", "");
    for (var folder = new File(binary).getParentFile();
        folder != null;
        folder = folder.getParentFile()) {
      var candidate = new File(folder, relative);
      if (!relative.startsWith("/") && candidate.isFile()) {
        return candidate.toPath().normalize().toString();
      }
    }
    return file;
  }
}
