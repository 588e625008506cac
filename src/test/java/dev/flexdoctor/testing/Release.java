package dev.flexdoctor.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The release archive, unpacked, and started through a link as from a folder on the PATH. */
public record Release(Path folder, Path launcher) {
  public static Release unpack(Path scratch) throws IOException {
    Path folder = Files.createDirectory(scratch.resolve("with some spaces"));
    try (DirectoryStream<Path> archives =
        Files.newDirectoryStream(Path.of("target"), "flexdoctor-*.tar.gz")) {
      Child tar =
          Child.run(
              Map.of(),
              "tar",
              "-xzf",
              archives.iterator().next().toString(),
              "--strip-components=1",
              "-C",
              folder.toString());
      assertThat(tar.exit()).isZero();
    }
    return new Release(
        folder,
        Files.createSymbolicLink(
            scratch.resolve("linked"), scratch.relativize(folder.resolve("bin/flexdoctor"))));
  }

  public Child run(Map<String, String> environment, String... args) {
    return Child.run(
        environment,
        Stream.concat(Stream.of(launcher.toString()), Stream.of(args)).toArray(String[]::new));
  }
}
