package dev.irlens.server.query;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.MirFile;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.MirModel;
import dev.irlens.server.analysis.ModelStage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a kind of file offers: its model, and the stages that it goes through. */
public enum Language {
  IR {
    @Override
    public Snapshot read(String text) {
      return Snapshot.of(text);
    }

    @Override
    public Optional<Diagnostic> tooLarge(String text) {
      return text.length() > ModelStage.LARGEST_TEXT
          ? Optional.of(ModelStage.tooLarge())
          : Optional.empty();
    }

    @Override
    public List<Diagnostic> model(Snapshot snapshot) {
      return ModelStage.run(snapshot);
    }

    @Override
    Reports.Checked check(Queries queries, @Nullable String only, Reports.Observer observer) {
      return Reports.ofModule(queries, only, observer);
    }
  },

  MIR {
    @Override
    public Snapshot read(String text) {
      return Snapshot.ofMachineIr(text);
    }

    @Override
    public Optional<Diagnostic> tooLarge(String text) {
      return text.length() > MirModel.LARGEST_TEXT
          ? Optional.of(MirModel.tooLarge())
          : Optional.empty();
    }

    @Override
    public List<Diagnostic> model(Snapshot snapshot) {
      return MirModel.of(snapshot);
    }

    @Override
    Reports.Checked check(Queries queries, @Nullable String only, Reports.Observer observer) {
      return MirReports.of(queries, only, observer);
    }
  };

  /** By the ending of a file's name as {@code llc} does, and for any other by the text. */
  public static Language of(String name, String text) {
    return name.endsWith(".mir") || (!name.endsWith(".ll") && MirFile.looksLikeOne(text))
        ? MIR
        : IR;
  }

  public static Language of(Snapshot snapshot) {
    return snapshot.mir() == null ? IR : MIR;
  }

  /** For a command that starts from a module of IR. */
  static void requireIr(Snapshot snapshot) {
    if (of(snapshot) != IR) {
      throw new ToolException(
          "This works on IR, and the file is machine IR. Open the .ll file that it was made from.");
    }
  }

  public abstract Snapshot read(String text);

  /** Why the text is not to be read, if it is not. */
  public abstract Optional<Diagnostic> tooLarge(String text);

  /** The findings that need no tool. */
  public abstract List<Diagnostic> model(Snapshot snapshot);

  /** All stages that the request asks for. */
  abstract Reports.Checked check(Queries queries, @Nullable String only, Reports.Observer observer);
}
