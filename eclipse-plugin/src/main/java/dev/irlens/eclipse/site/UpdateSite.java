package dev.irlens.eclipse.site;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Publishes the feature and the plugin in {@code target/unpublished} as zipped p2 repositories. */
public final class UpdateSite {
  private UpdateSite() {}

  /** Takes Maven's build folder, the category file, and the platform of the bundled LLVM. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    var build = Path.of(arguments[0]);
    var categories = Path.of(arguments[1]);
    publish(build, categories, arguments[2]);
    Files.delete(emptied(build.resolve("unpublished/plugins/irlens/server/llvm")));
    publish(build, categories, "universal");
  }

  private static void publish(Path build, Path categories, String platform)
      throws IOException, InterruptedException {
    var work = emptied(build.resolve("p2"));
    var site = work.resolve("site");
    var eclipse = new Equinox(build.resolve("platform"), work.resolve("configuration"), List.of());
    eclipse.publish(
        "FeaturesAndBundlesPublisher",
        site,
        "-source",
        build.resolve("unpublished").toString(),
        "-publishArtifacts");
    eclipse.publish(
        "CategoryPublisher",
        site,
        "-categoryDefinition",
        categories.toUri().toString(),
        "-categoryQualifier",
        "irlens");
    var zip = build.resolve("irlens-eclipse-" + platform + ".zip");
    jar("--no-manifest", "--file", zip.toString(), "-C", site.toString(), ".");
  }

  /** Creates an archive without compression, as what goes in is compressed already. */
  public static void jar(String... arguments) throws IOException {
    var all =
        Stream.concat(Stream.of("--create", "--no-compress"), Stream.of(arguments))
            .toArray(String[]::new);
    if (ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, all) != 0) {
      throw new IOException("jar failed: " + String.join(" ", all));
    }
  }

  public static Path emptied(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (var all = Files.walk(folder)) {
        for (var path : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
    return Files.createDirectories(folder);
  }
}
