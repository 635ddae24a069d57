package dev.irlens.eclipse.connection;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.core.runtime.FileLocator;
import org.eclipse.core.runtime.Platform;
import org.osgi.framework.FrameworkUtil;

/** Runs the server that is packed in the plugin, on the Java that runs Eclipse. */
final class Launch {
  private Launch() {}

  static Process start() throws IOException {
    var home =
        FileLocator.getBundleFileLocation(FrameworkUtil.getBundle(Launch.class))
            .orElseThrow(() -> new IOException("The plugin is not installed as a folder."))
            .toPath()
            .toAbsolutePath()
            .resolve("server");
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    var options = home.resolve("lib/jvm.options");
    command.addAll(
        Files.exists(options)
            ? List.of("@" + options)
            : List.of("-Xlog:disable", "-Xss16m", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(
        List.of(
            "-Dirlens.bundled=" + home.resolve("llvm"),
            "-Dirlens.docs=" + home.resolve("docs"),
            "-jar",
            home.resolve("lib/irlens.jar").toString(),
            "lsp"));
    return new ProcessBuilder(command)
        .directory(log().getParentFile())
        .redirectError(ProcessBuilder.Redirect.appendTo(log()))
        .start();
  }

  static File log() {
    return Platform.getStateLocation(FrameworkUtil.getBundle(Launch.class))
        .append("server.log")
        .toFile();
  }
}
