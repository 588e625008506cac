package dev.flexdoctor.collect.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.flexdoctor.collect.cloud.GcloudConfig;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;

/**
 * What was learnt of images, kept in the user's cache under their digests: names of files and
 * redacted evidence, and no file's content. It only saves time, so its failures are misses.
 */
final class ImageCache {
  private static final long MAX_BYTES = 100_000_000;
  private static final int MAX_ENTRIES = 2000;

  private final Optional<Path> folder;

  ImageCache(GcloudConfig config) {
    folder =
        config
            .variable("XDG_CACHE_HOME")
            .map(Path::of)
            .or(() -> config.variable("HOME").map(home -> Path.of(home, ".cache")))
            .filter(path -> path.getFileSystem().supportedFileAttributeViews().contains("posix"))
            .map(path -> path.resolve("flexdoctor/images"));
  }

  boolean has(String key) {
    return fileOf(key).filter(Files::exists).isPresent();
  }

  Optional<byte[]> get(String key) {
    return fileOf(key)
        .flatMap(
            file -> {
              // Gzip's checksum shows damage.
              try (InputStream content = new GZIPInputStream(Files.newInputStream(file), 1 << 16)) {
                var unused = file.toFile().setLastModified(System.currentTimeMillis());
                return Optional.of(content.readAllBytes());
              } catch (IOException miss) {
                return Optional.empty();
              }
            });
  }

  /** The content is asked for only if there is a cache. An entry appears whole or not at all. */
  void put(String key, Supplier<byte[]> content) {
    if (folder.isEmpty()) {
      return;
    }
    try {
      Files.createDirectories(
          folder.get(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Path draft = Files.createTempFile(folder.get(), "draft", null);
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(draft))) {
        out.write(content.get());
      }
      Files.move(draft, fileOf(key).orElseThrow(), StandardCopyOption.ATOMIC_MOVE);
      dropLeastUsed(folder.get());
    } catch (IOException notWritable) {
      // The next run reads the image again.
    }
  }

  private static void dropLeastUsed(Path folder) {
    record Entry(File file, long used) {}
    List<Entry> latestFirst =
        Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
            .map(file -> new Entry(file, file.lastModified()))
            .sorted(Comparator.comparingLong(Entry::used).reversed())
            .toList();
    long bytes = 0;
    for (int i = 0; i < latestFirst.size(); i++) {
      bytes += latestFirst.get(i).file().length();
      if (bytes > MAX_BYTES || i >= MAX_ENTRIES) {
        FileUtils.deleteQuietly(latestFirst.get(i).file());
      }
    }
  }

  private Optional<Path> fileOf(String key) {
    return folder.map(path -> path.resolve(Hashing.sha256().hashString(key, UTF_8).toString()));
  }
}
