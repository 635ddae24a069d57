package dev.irlens.eclipse;

import dev.irlens.eclipse.site.Equinox;
import dev.irlens.eclipse.site.UpdateSite;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** An Eclipse with the plugin installed from the update site, and the driver beside it. */
record Installation(Equinox eclipse, Path plugin) {
  static Installation in(Path folder, Path site) throws Exception {
    var build = site.getParent();
    var platform = platform(build.resolve("platform/plugins"), folder);
    var tools = new Equinox(platform, folder.resolve("tools"), List.of());

    // The director needs a repository from which to meet the plugin's requirements.
    var required = folder.resolve("required");
    var driver = build.resolve("test-classes/driver");
    tools.publish(
        "FeaturesAndBundlesPublisher",
        required,
        "-source",
        platform.toString(),
        "-publishArtifacts");
    tools.publish(
        "ProductPublisher",
        required,
        "-productFile",
        driver.resolve("java.product").toString(),
        "-flavor",
        "tooling",
        "-configs",
        "gtk.linux.x86_64");
    var destination = folder.resolve("my eclipse");
    tools.p2(
        "director",
        "-repository",
        "jar:" + site.toUri() + "!/," + required.toUri(),
        "-installIU",
        "dev.irlens.feature.feature.group",
        "-destination",
        destination.toString(),
        "-profile",
        "test",
        "-profileProperties",
        "org.eclipse.update.install.features=true",
        "-p2.os",
        "linux",
        "-p2.ws",
        "gtk",
        "-p2.arch",
        "x86_64");

    var plugin =
        Equinox.list(destination.resolve("plugins")).stream()
            .filter(each -> each.getFileName().toString().startsWith("dev.irlens.eclipse_"))
            .findFirst()
            .orElseThrow();
    var bundles = List.of(plugin, driver(driver, folder));
    return new Installation(
        new Equinox(platform, folder.resolve("configuration"), bundles), plugin);
  }

  /**
   * The platform's jars, with Batik's wrapped as the one bundle that Eclipse's styling requires.
   */
  private static Path platform(Path jars, Path folder) throws IOException {
    var plugins = Files.createDirectories(folder.resolve("platform/plugins"));
    var batik = Files.createDirectories(folder.resolve("batik"));
    for (var jar : Equinox.list(jars)) {
      Files.copy(jar, (Equinox.isBatik(jar) ? batik : plugins).resolve(jar.getFileName()));
    }
    var manifest =
        """
        Bundle-ManifestVersion: 2
        Bundle-SymbolicName: org.apache.batik.css
        Bundle-Version: 1.17.0
        Export-Package: org.apache.batik.css.parser,
         org.w3c.css.sac;version=1.3.0,org.w3c.css.sac.helpers;version=1.3.0
        Bundle-ClassPath:\s"""
            + Equinox.list(batik).stream()
                .map(jar -> jar.getFileName().toString())
                .collect(Collectors.joining(",\n ", "", "\n"));
    UpdateSite.jar(
        "--file=" + plugins.resolve("org.apache.batik.css-1.17.0.jar"),
        "--manifest=" + Files.writeString(folder.resolve("batik.mf"), manifest),
        "-C",
        batik.toString(),
        ".");
    return plugins.getParent();
  }

  private static Path driver(Path resources, Path folder) throws IOException, URISyntaxException {
    var assertj =
        org.assertj.core.api.Assertions.class.getProtectionDomain().getCodeSource().getLocation();
    Files.copy(Path.of(assertj.toURI()), folder.resolve("assertj.jar"));
    var jar = folder.resolve("driver.jar");
    UpdateSite.jar(
        "--file=" + jar,
        "--manifest=" + resources.resolve("MANIFEST.MF"),
        "-C",
        resources.toString(),
        "plugin.xml",
        "-C",
        folder.toString(),
        "assertj.jar",
        "-C",
        resources.getParent().toString(),
        "dev/irlens/eclipse/driver");
    return jar;
  }
}
