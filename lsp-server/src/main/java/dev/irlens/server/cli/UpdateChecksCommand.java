package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.passes.checks.Update;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.TestRun;
import dev.irlens.server.query.UpdatedChecks;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.settings.SettingsException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "update-checks",
    description = "Prints tests with new CHECK lines that FileCheck has passed. Needs --trust.")
final class UpdateChecksCommand implements Callable<Integer> {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  @Mixin Options options = new Options();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Tests, folders of them, or - for standard input.")
  List<String> inputs = List.of();

  @Option(names = "--function", paramLabel = "NAME", description = "Only this function's checks.")
  @Nullable String function;

  @Option(names = "--write", description = "Saves each test instead of printing it.")
  boolean write;

  @Option(
      names = "--replace",
      description = "Lets --write replace checks that were written by hand.")
  boolean replace;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
  Printed.Format format = Printed.Format.TEXT;

  @Override
  public Integer call() {
    if (!options.trusted) {
      throw new SettingsException("update-checks runs the RUN lines, so it needs --trust.");
    } else if (write && inputs.contains(Inputs.STANDARD_INPUT)) {
      throw new SettingsException("--write needs a file, not standard input.");
    }
    var engine = Main.engine();
    options.validate(engine);
    var files = new ArrayList<ObjectNode>();
    int status = 0;
    for (var input : Inputs.expand(inputs, Inputs.IR_AND_MIR)) {
      var file = JsonNodeFactory.instance.objectNode().put("path", input);
      try {
        update(input, engine, file);
      } catch (ToolException | SettingsException | Inputs.Unreadable e) {
        file.put("error", e.getMessage());
        Inputs.tell(input, String.valueOf(e.getMessage()));
        status = Math.max(status, e instanceof ToolException ? Main.FINDINGS : Main.UNUSABLE);
      }
      files.add(file);
      Main.requireOutput();
    }
    if (format == Printed.Format.JSON) {
      Main.OUT.println(JsonReport.of(files).toPrettyString());
    }
    return status;
  }

  private void update(String input, Engine engine, ObjectNode file) {
    var snapshot = Inputs.read(input, options);
    var update = options.ask(engine, snapshot, input, this::updated);
    var text = update.appliedTo(snapshot);
    boolean changed = !update.edits().isEmpty();
    file.put("writer", update.writer())
        .put("changed", changed)
        .put("handWritten", update.replacesHandWritten())
        .put("text", text);
    update.notes().forEach(file.putArray("notes")::add);
    update.notes().forEach(note -> Inputs.tell(input, note));
    if (write && update.replacesHandWritten() && !replace) {
      if (format == Printed.Format.TEXT) {
        Main.OUT.print(update.preview(snapshot, input));
      }
      throw new Update.Impossible(
          "Not saved, as this would replace checks that were written by hand. Add --replace to do so.");
    } else if (write && changed) {
      save(Path.of(input), snapshot.written(), text);
      Inputs.tell(input, "updated by " + update.writer());
    } else if (!write && format == Printed.Format.TEXT) {
      Main.OUT.print(text);
    }
  }

  private Update updated(Queries queries) {
    var name = function == null ? null : Demangled.function(queries, function);
    return queries.ask(new UpdatedChecks(TestRun.of(queries), name));
  }

  /** Replaces the file in one step, so that a full disk cannot cut it short. */
  private static void save(Path path, String before, String after) {
    try {
      var file = path.toRealPath();
      var stored = Files.readString(file);
      var mark = stored.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
      if (!stored.equals(mark + before)) {
        throw new Inputs.Unreadable("Not saved, as the file has changed meanwhile.");
      } else if (!Files.isWritable(file)) {
        throw new Inputs.Unreadable("Not saved, as the file is read-only.");
      }
      var next =
          file.resolveSibling("." + file.getFileName() + "." + ProcessHandle.current().pid());
      try {
        Files.copy(file, next, StandardCopyOption.COPY_ATTRIBUTES);
        Files.writeString(next, mark + after);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(next);
      }
    } catch (CharacterCodingException e) {
      throw new Inputs.Unreadable(
          "Not saved, as the file is not UTF-8 and other bytes would change.");
    } catch (IOException e) {
      throw new Inputs.Unreadable("Cannot write: " + e.getMessage());
    }
  }
}
