package dev.irlens.eclipse.site;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An Eclipse made of plain jars, with its settings in a folder of its own. */
public final class Equinox {
  private static final Pattern BATIK =
      Pattern.compile("(batik|xml-apis-ext|xmlgraphics|commons)-.*");
  private static final Pattern STARTED_EARLY =
      Pattern.compile("org\\.(eclipse\\.equinox\\.(common|event)|apache\\.felix\\.scr)-.*");

  private final Path folder;
  private final Path launcher;

  /** Writes the configuration for the jars in {@code platform/plugins} and further bundles. */
  public Equinox(Path platform, Path folder, List<Path> more) throws IOException {
    this.folder = Files.createDirectories(folder);
    var jars = list(platform.resolve("plugins"));
    launcher = named(jars, "org.eclipse.equinox.launcher-");
    var framework = named(jars, "org.eclipse.osgi-");
    var bundles =
        Stream.concat(jars.stream(), more.stream())
            .filter(jar -> !jar.equals(launcher) && !jar.equals(framework) && !isBatik(jar))
            .map(jar -> "reference:file:" + jar + startLevel(jar.getFileName().toString()));
    var config = new Properties();
    config.setProperty("osgi.framework", "file:" + framework);
    config.setProperty("osgi.bundles", bundles.collect(Collectors.joining(",")));
    config.setProperty("osgi.bundles.defaultStartLevel", "4");
    config.setProperty("eclipse.p2.data.area", "@config.dir/p2");
    try (var out = Files.newOutputStream(folder.resolve("config.ini"))) {
      config.store(out, null);
    }
  }

  /** Maven Central's Batik is no OSGi bundle, and only a workbench needs it. */
  public static boolean isBatik(Path jar) {
    return BATIK.matcher(jar.getFileName().toString()).matches();
  }

  public List<String> command(String application, List<String> arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.home=" + folder,
                "-jar",
                launcher.toString(),
                "-configuration",
                folder.toString(),
                "-nosplash",
                "-consoleLog",
                "-application",
                application));
    command.addAll(arguments);
    return command;
  }

  /** Runs one of p2's applications to its end. */
  public void p2(String tool, String... arguments) throws IOException, InterruptedException {
    var all = Stream.concat(Stream.of("-data", "@none"), Stream.of(arguments)).toList();
    var log = folder.resolve(tool + ".log");
    var process =
        new ProcessBuilder(command("org.eclipse.equinox.p2." + tool, all))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (!process.waitFor(10, TimeUnit.MINUTES) || process.exitValue() != 0) {
      process.destroyForcibly();
      throw new IOException("p2's " + tool + " failed:\n" + Files.readString(log));
    }
  }

  /** Runs a publisher, which adds to the repository in a folder. */
  public void publish(String publisher, Path repository, String... arguments)
      throws IOException, InterruptedException {
    var uri = repository.toUri().toString();
    var into = Stream.of("-metadataRepository", uri, "-artifactRepository", uri, "-append");
    p2("publisher." + publisher, Stream.concat(into, Stream.of(arguments)).toArray(String[]::new));
  }

  public static List<Path> list(Path folder) throws IOException {
    try (var entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  private static String startLevel(String jar) {
    if (STARTED_EARLY.matcher(jar).matches()) {
      return "@2:start";
    }
    return jar.startsWith("org.eclipse.core.runtime-") ? "@4:start" : "";
  }

  private static Path named(List<Path> jars, String prefix) {
    return jars.stream()
        .filter(jar -> jar.getFileName().toString().startsWith(prefix))
        .findFirst()
        .orElseThrow();
  }
}
