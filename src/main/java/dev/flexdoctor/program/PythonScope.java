package dev.flexdoctor.program;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of a module, or of one call of a function. */
final class PythonScope {
  private record Change(String name, @Nullable PythonValue old) {}

  /** The module's file. */
  final String path;

  private final @Nullable PythonScope outer;
  private final Set<String> rebindable;
  private final Map<String, PythonValue> names = new HashMap<>();
  private final List<Change> history = new ArrayList<>();

  /** Names that some function declares global or nonlocal can change at any time. */
  PythonScope(String path, Set<String> rebindable) {
    this(path, null, rebindable);
  }

  private PythonScope(String path, @Nullable PythonScope outer, Set<String> rebindable) {
    this.path = path;
    this.outer = outer;
    this.rebindable = rebindable;
  }

  PythonScope inner() {
    return new PythonScope(path, this, rebindable);
  }

  Optional<PythonValue> get(String name) {
    return Optional.ofNullable(names.get(name))
        .or(() -> outer == null ? Optional.empty() : outer.get(name));
  }

  void set(String name, PythonValue value) {
    if (rebindable.contains(name)) {
      value.escape();
    }

    history.add(
        new Change(
            name, names.put(name, rebindable.contains(name) ? PythonValue.unknown() : value)));
  }

  void setAll(PythonScope module) {
    Map.copyOf(module.names).forEach(this::set);
  }

  /**
   * Runs code that may not run. What it assigns is unknown afterwards, unless it is a new import.
   */
  void maybe(Runnable code) {

    int from = history.size();
    code.run();
    for (Change change : history.subList(from, history.size())) {
      PythonValue now = requireNonNull(names.get(change.name()));
      PythonValue old = change.old();
      if (old != null
          || !(now instanceof PythonValue.External || now instanceof PythonValue.Module)) {
        Stream.ofNullable(old).forEach(PythonValue::escape);
        now.escape();
        names.put(change.name(), PythonValue.unknown());
      }
    }
  }
}
