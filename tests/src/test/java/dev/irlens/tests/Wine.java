package dev.irlens.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The universal package with the Java and the LLVM that bin/test-windows has downloaded. */
record Wine(Path folder) {
  private static final Path WINDOWS = Path.of(System.getProperty("irlens.windows", "/missing"));
  private static final Path PREFIX = WINDOWS.resolve("prefix");

  /** Wine shows the folder {@code files} as this share too, without any network. */
  static final String SHARE = "//builder/files";

  static Wine in(Path folder) throws IOException {
    var wine = new Wine(folder);
    Files.createDirectories(wine.files());
    Run.of("cp", "-r", Run.DIST.resolve("../../irlens-universal/irlens"), folder).ok();
    Files.createSymbolicLink(folder.resolve("irlens/llvm"), WINDOWS.resolve("llvm"));
    Run.of(wine.cmd("exit"), "").ok();
    var share = Path.of(PREFIX + "/dosdevices/unc" + SHARE);
    Files.createDirectories(share.getParent());
    Files.deleteIfExists(share);
    Files.createSymbolicLink(share, wine.files());
    return wine;
  }

  static String pathOf(Path path) {
    return "Z:" + path.toString().replace('/', '\\');
  }

  /** Where the commands run. */
  Path files() {
    return folder.resolve("my files");
  }

  ProcessBuilder irlens(Object... arguments) {
    return cmd("..\\irlens\\bin\\irlens.cmd", arguments);
  }

  ProcessBuilder cmd(Object... words) {
    var command = new ProcessBuilder(Run.words("wine", "cmd", "/c", words));
    var environment = command.directory(files().toFile()).environment();
    environment.put("WINEPREFIX", PREFIX.toString());
    environment.put("WINEDEBUG", "-all");
    environment.put("TERM", "xterm");
    environment.put("JAVA_HOME", pathOf(WINDOWS.resolve("java/Library/lib/jvm")));
    environment.put("XDG_CACHE_HOME", pathOf(folder.resolve("cache")));
    return command;
  }
}
