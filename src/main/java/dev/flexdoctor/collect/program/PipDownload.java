package dev.flexdoctor.collect.program;

import com.google.common.base.Splitter;
import dev.flexdoctor.collect.TextInput;
import dev.flexdoctor.evidence.image.PipRun;
import dev.flexdoctor.program.requirements.RequirementsFile;
import dev.flexdoctor.text.BadInput;
import dev.flexdoctor.text.Redactor;
import dev.flexdoctor.text.Shell;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Times the pip download that Beam would run. pip may run the packages' own code. */
public final class PipDownload {
  private PipDownload() {}

  /**
   * Stops pip at the limit.
   *
   * @throws BadInput if there is no pip, or the file cannot be read
   */
  public static PipRun measure(
      Path requirements, boolean fromSource, Duration limit, Map<String, String> environment) {
    String text = TextInput.read(requirements, LocalFile.MAX_TEXT_MEGABYTES);
    Path pip = findPip(environment);
    // A launcher starts with nothing cached.
    String options =
        "--exists-action i --no-cache-dir "
            + (fromSource ? "--no-binary :all:" : "--no-deps --prefer-binary");
    Path folder = null;
    try {
      folder = Files.createTempDirectory("flexdoctor");
      // Old Beam passes the file as it is.
      Path file =
          fromSource
              ? requirements.toAbsolutePath()
              : Files.writeString(
                  folder.resolve("requirements.txt"), withoutBeam(text, requirements));
      List<String> command =
          new ArrayList<>(
              List.of(
                  pip.toString(),
                  "download",
                  "--dest",
                  folder.resolve("cache").toString(),
                  "-r",
                  file.toString()));
      command.addAll(Splitter.on(' ').splitToList(options));
      Path log = folder.resolve("log");
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().putAll(environment);
      long start = System.nanoTime();
      Integer exitCode = await(builder.start(), limit);
      return new PipRun(
          "pip download " + options,
          Duration.ofNanos(System.nanoTime() - start),
          exitCode,
          lastLine(log));
    } catch (IOException e) {
      throw BadInput.unreadable(pip, e);
    } finally {
      FileUtils.deleteQuietly(folder == null ? null : folder.toFile());
    }
  }

  // The copy lives elsewhere, so what it includes must be named in full.
  private static String withoutBeam(String text, Path original) {
    String folder = original.toAbsolutePath().getParent() + "/";
    return Pattern.compile("(?m)^(-[rc]|--requirement|--constraint)[ =]*+(?![/\"']|\\w+:)(\\S+)$")
        .matcher(RequirementsFile.withoutBeam(text))
        .replaceAll(
            line ->
                Matcher.quoteReplacement(
                    line.group(1) + " " + Shell.quote(folder + line.group(2))));
  }

  private static @Nullable Integer await(Process pip, Duration limit) throws IOException {
    pip.getOutputStream().close();
    try {
      return pip.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS) ? pip.exitValue() : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    } finally {
      List<ProcessHandle> builds = pip.descendants().toList();
      pip.destroyForcibly();
      builds.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static String lastLine(Path log) throws IOException {
    try (BufferedReader output = new BufferedReader(TextInput.reader(Files.newInputStream(log)))) {
      return Redactor.redact(
          output
              .lines()
              .filter(line -> !line.isBlank() && !line.startsWith("[notice]"))
              .reduce("", (earlier, later) -> later));
    }
  }

  private static Path findPip(Map<String, String> environment) {
    return Splitter.on(File.pathSeparatorChar)
        .omitEmptyStrings()
        .splitToStream(environment.getOrDefault("PATH", ""))
        .flatMap(folder -> Stream.of("pip", "pip3", "pip.exe").map(name -> Path.of(folder, name)))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(() -> new BadInput("--measure needs pip, and there is none on PATH"));
  }
}
