package dev.irlens.server.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import dev.irlens.passes.tool.CommandLine;
import dev.irlens.passes.tool.Scratch;
import dev.irlens.server.query.Recipe;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes commands that give in a terminal, from any folder, just what the editor shows. Their input
 * may be unsaved, fitted to another target, or a part of the module, and then is not the file.
 */
final class PastedCommands {
  /** A longer input is not pasted, but read from a file that lasts as long as the server. */
  private static final int LONGEST_PASTED = 32 << 10;

  private static final int MOST_FILES = 16;
  private static final String END = "END_OF_MODULE";
  private static final Pattern UNFIT_TO_PASTE =
      Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n\\t]]|" + END);

  private final Supplier<Scratch> folder = Suppliers.memoize(Scratch::new);
  private final Deque<Path> files = new ArrayDeque<>();

  String of(Recipe recipe, @Nullable Path file) {
    var input = recipe.input().bytes();
    if (file != null && holds(file, input)) {
      return CommandLine.pipe(recipe.commands(), file.toAbsolutePath().toString());
    }
    var text = new String(input, UTF_8);
    boolean hasHereDocuments = File.separatorChar == '/';
    if (hasHereDocuments
        && input.length <= LONGEST_PASTED
        && !UNFIT_TO_PASTE.matcher(text).find()) {
      return CommandLine.pipeFrom(recipe.commands(), text, END);
    }
    return CommandLine.pipe(recipe.commands(), keep(input).toString());
  }

  /** A file is named after its content, so a command can never read another text than its own. */
  private synchronized Path keep(byte[] input) {
    var file = folder.get().write(Hashing.murmur3_128().hashBytes(input) + ".ll", input);
    files.remove(file);
    files.add(file);
    if (files.size() > MOST_FILES) {
      Scratch.delete(files.pop());
    }
    return file.toAbsolutePath();
  }

  private static boolean holds(Path file, byte[] input) {
    try {
      return Files.size(file) == input.length && Arrays.equals(Files.readAllBytes(file), input);
    } catch (IOException e) {
      return false;
    }
  }
}
