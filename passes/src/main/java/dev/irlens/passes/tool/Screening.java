package dev.irlens.passes.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Confines a tool where the kernel cannot: it is refused unless all that it can learn of leads into
 * its temporary folder, which holds no links.
 */
final class Screening {
  private static final Pattern WRITES_NOTHING = Pattern.compile("FileCheck|count");

  /** Others take the names of their outputs from scripts, archives or debug information too. */
  private static final Pattern WRITES_WHERE_TOLD =
      Pattern.compile(
          "opt|llc|split-file|verify-uselistorder|obj2yaml|yaml2obj|llvm-(as|dis|link|extract|diff|split"
              + "|cat|modextract|bcanalyzer|stress|lto|lto2|mc|mca|nm|size|strings|objdump|readobj|readelf"
              + "|dwarfdump|pdbutil|symbolizer|addr2line|cxxfilt|profdata|remarkutil|ctxprof-util|cgdata)");

  /** These name their files after what is in the module, or hand it to another program. */
  private static final Pattern WRITES_WHERE_THE_MODULE_SAYS =
      Pattern.compile("(?<!\\w|\\w-)(?:dot|view)-|\\bgcov-profiling|\\bexec-on-");

  private static final Pattern DEVICE = Pattern.compile("(?:^|=)/dev/(?:null|stdout|stderr)$");
  private static final Pattern UPWARDS =
      Pattern.compile("\\.\\.(?:[/\\\\]|$)|[/\\\\]\\.\\.|~[/\\\\]");
  private static final Pattern PART_UPWARDS = Pattern.compile("(?m)^(?:.|//)--- .*\\.\\.");

  private Screening() {}

  /** Throws a {@link Refusal}, or lets the tool run in the directory. */
  static void check(String tool, List<String> arguments, Path temporary, Path directory) {
    if (WRITES_NOTHING.matcher(tool).matches()) {
      return;
    }
    if (!WRITES_WHERE_TOLD.matcher(tool).matches()) {
      throw new Refusal("this system cannot keep " + tool + " inside the temporary folder");
    }
    for (int i = 0; i < arguments.size(); i++) {
      var word = arguments.get(i);
      if (Mirror.namesPlugin(arguments, i)) {
        continue;
      }
      if (word.startsWith("@")) {
        throw new Refusal("a response file could name any file to write");
      }
      if (leadsOutside(word, temporary, directory)) {
        throw new Refusal(word + " leads outside the temporary folder");
      }
      if (WRITES_WHERE_THE_MODULE_SAYS.matcher(word.replaceAll("[/\\\\][^,;>]*", "")).find()) {
        throw new Refusal("with " + word + " the module could name any file to write");
      }
      if (tool.equals("split-file") && (word.equals("-") || splitsUpwards(directory, word))) {
        throw new Refusal("the name of a part could lead outside the temporary folder");
      }
    }
  }

  private static boolean leadsOutside(String word, Path temporary, Path directory) {
    var inside = Pattern.quote(temporary.toString()) + "(?=$|[/" + "\\" + File.separator + "])";
    var rest = DEVICE.matcher(word).replaceFirst("").replaceAll(inside, ".");
    if (NamedPath.START.matcher(rest).find()) {
      return true;
    }
    if (!UPWARDS.matcher(rest).find()) {
      return false;
    }
    // Only a word that is one path, or a flag with one, can be followed upwards.
    var value = word.replaceFirst("^-[\\w-]+=", "");
    if (!value.replaceFirst("^" + inside, ".").matches("(?!-)[^=,:;<>()@~\"']*")) {
      return true;
    }
    try {
      return !directory.resolve(value).normalize().startsWith(temporary);
    } catch (InvalidPathException e) {
      return true;
    }
  }

  private static boolean splitsUpwards(Path directory, String word) {
    try {
      var file = directory.resolve(word);
      return Files.isRegularFile(file)
          && PART_UPWARDS.matcher(Files.readString(file, ISO_8859_1)).find();
    } catch (IOException | InvalidPathException e) {
      return true;
    }
  }
}
