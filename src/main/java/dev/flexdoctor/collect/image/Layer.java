package dev.flexdoctor.collect.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.flexdoctor.collect.cloud.ApiFailure;
import dev.flexdoctor.program.FileTree;
import dev.flexdoctor.text.Words;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The names in one layer, and what it deletes from those below it.
 *
 * @see <a href="https://github.com/opencontainers/image-spec/blob/main/layer.md">The format</a>
 */
final class Layer {
  private static final int MAX_NAMES = 1_000_000;
  private static final int MAX_PATH_LENGTH = 4096;
  private static final int MAX_EXPANSION = 30;
  private static final long EXPANSION_ALLOWANCE = 128_000_000;
  private static final int BUFFER_BYTES = 65_536;
  private static final String WHITEOUT = ".wh.";
  private static final String OPAQUE = ".wh..wh..opq";

  sealed interface Node {}

  /** Whiteouts stay among the children, under their own names. */
  record Folder(Map<String, Node> children) implements Node {}

  record RegularFile(@Nullable Path copy) implements Node {}

  record Link(String target) implements Node {}

  /**
   * What one layer says of a path.
   *
   * @param hidesLower whether the layers below have no say in it
   */
  record Entry(@Nullable Node node, boolean hidesLower) {}

  final Folder root;
  private int names;

  Layer(Folder root) {
    this.root = root;
  }

  /** Reads a plain, gzip or zstd archive of the given size. The stream is left open. */
  static Layer read(InputStream stored, long size, KeptFiles kept, Scratch scratch)
      throws IOException {
    long limit = EXPANSION_ALLOWANCE + size * MAX_EXPANSION;
    BoundedInputStream counted =
        BoundedInputStream.builder()
            .setInputStream(stored)
            .setMaxCount(size)
            .setPropagateClose(false)
            .get();
    InputStream buffered = new BufferedInputStream(counted, BUFFER_BYTES);
    Layer layer = new Layer(new Folder(new HashMap<>()));
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(
            BoundedInputStream.builder()
                .setInputStream(unpack(buffered))
                .setMaxCount(limit)
                .setOnMaxCount((max, count) -> refuse("it expands past " + Words.size(limit)))
                .get(),
            UTF_8.name())) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {

        if (entry.getRealSize() > limit) {
          refuse("it expands past " + Words.size(limit));
        }
        layer.add(entry, tar, kept, scratch);
      }
      // An archive that is cut off between two entries looks whole.
      buffered.transferTo(OutputStream.nullOutputStream());
      if (counted.getCount() != size) {
        throw new IOException("it was cut short");
      }
    }
    return layer;
  }

  /** Follows no link. */
  Entry at(List<String> path) {
    Node node = root;
    boolean hides = false;
    for (String name : path) {
      if (!(node instanceof Folder folder)) {
        return new Entry(null, hides || node != null);
      }
      hides |=
          folder.children().containsKey(OPAQUE) || folder.children().containsKey(WHITEOUT + name);
      node = folder.children().get(name);
    }
    return new Entry(
        node,
        hides
            || (node instanceof Folder folder
                ? folder.children().containsKey(OPAQUE)
                : node != null));
  }

  /** The paths under a node, down to a depth. */
  static List<String> paths(@Nullable Node node, String path, int depth) {
    List<String> paths = new ArrayList<>();
    collect(node, path, depth, paths);
    return paths;
  }

  private static void collect(@Nullable Node node, String path, int depth, List<String> paths) {
    if (depth > 0 && node instanceof Folder folder) {
      folder
          .children()
          .forEach(
              (name, child) -> {
                if (!name.startsWith(WHITEOUT)) {
                  paths.add(path + "/" + name);
                  collect(child, path + "/" + name, depth - 1, paths);
                }
              });
    }
  }

  private void add(TarArchiveEntry entry, InputStream content, KeptFiles kept, Scratch scratch)
      throws IOException {
    if (Math.max(entry.getName().length(), entry.getLinkName().length()) > MAX_PATH_LENGTH
        || ++names > MAX_NAMES) {
      refuse("it has over " + MAX_NAMES + " names, or one over " + MAX_PATH_LENGTH + " letters");
    }
    String path = FileTree.resolve("/", entry.getName());
    if (entry.isDirectory() || path.equals("/")) {
      folder(path);
      return;
    }
    Node node;
    if (entry.isSymbolicLink()) {
      node = new Link(entry.getLinkName());
    } else if (entry.isLink()) {
      Node original = at(FileTree.parts(FileTree.resolve("/", entry.getLinkName()))).node();
      node = original == null || original instanceof Folder ? new RegularFile(null) : original;
    } else {
      long size = entry.getRealSize();
      node = new RegularFile(kept.include(path, size) ? scratch.copy(size, content) : null);
    }
    folder(FileTree.parent(path)).children().put(FileTree.name(path), node);
  }

  private Folder folder(String path) {
    Folder current = root;
    for (String name : FileTree.parts(path)) {
      if (current.children().get(name) instanceof Folder existing) {
        current = existing;
      } else {
        Folder made = new Folder(new HashMap<>());
        current.children().put(name, made);
        current = made;
        names++;
      }
    }
    return current;
  }

  // By signature, since the archive that an engine exports has no media types.
  private static InputStream unpack(InputStream bytes) throws IOException {
    bytes.mark(4);
    byte[] start = bytes.readNBytes(4);
    bytes.reset();
    if (GzipCompressorInputStream.matches(start, start.length)) {
      return new BufferedInputStream(
          GzipCompressorInputStream.builder()
              .setInputStream(bytes)
              .setDecompressConcatenated(true)
              .get(),
          BUFFER_BYTES);
    }
    try {
      return ZstdUtils.matches(start, start.length) ? new ZstdCompressorInputStream(bytes) : bytes;
    } catch (LinkageError e) {
      throw new ApiFailure(0, "the zstd library does not load on this machine");
    }
  }

  private static void refuse(String why) throws ApiFailure {
    throw new ApiFailure(0, why);
  }
}
