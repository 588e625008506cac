package dev.flexdoctor.program;

import com.google.common.base.Splitter;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Language;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An image as its launcher sees it: its files, its working folder and its variables. */
public record Template(FileTree files, String workingFolder, Map<String, String> environment) {
  public static final String PY_FILE = "FLEX_TEMPLATE_PYTHON_PY_FILE";
  public static final String REQUIREMENTS_FILE = "FLEX_TEMPLATE_PYTHON_REQUIREMENTS_FILE";
  public static final String SETUP_FILE = "FLEX_TEMPLATE_PYTHON_SETUP_FILE";
  public static final String MAIN_CLASS = "FLEX_TEMPLATE_JAVA_MAIN_CLASS";
  public static final String CLASSPATH = "FLEX_TEMPLATE_JAVA_CLASSPATH";
  public static final String GO_BINARY = "FLEX_TEMPLATE_GO_BINARY";

  /** The variable that names a file which replaces the others. */
  public static String commandSpec(Language language) {
    return "DATAFLOW_" + language + "_COMMAND_SPEC";
  }

  /** An empty variable counts as unset. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  public Optional<String> path(String name) {
    return variable(name).map(this::absolute);
  }

  /** The entries of a variable such as PATH. */
  public List<String> paths(String name) {
    return Splitter.on(':')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(variable(name).orElse(""))
        .map(this::absolute)
        .toList();
  }

  /** One entry of the class path that exists. Java passes over those that do not. */
  public Fact<String> findClasspath() {
    return FileTree.first(
        paths(CLASSPATH),
        entry -> files.find(entry.contains("*") ? FileTree.parent(entry) : entry));
  }

  String absolute(String path) {
    return FileTree.resolve(FileTree.resolve("/", workingFolder), path);
  }
}
