package dev.flexdoctor.collect.cloud;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Starts each read once, however many collectors or jobs ask for it. */
final class ReadCache {
  private final Map<Record, CompletableFuture<?>> started = new HashMap<>();

  @SuppressWarnings("unchecked") // a key's type fixes the type of its read
  synchronized <T> CompletableFuture<T> once(Record key, Supplier<CompletableFuture<T>> read) {
    // Not computeIfAbsent: starting one read may start another.
    CompletableFuture<T> answer = (CompletableFuture<T>) started.get(key);
    if (answer == null) {
      answer = read.get();
      started.put(key, answer);
    }
    return answer;
  }
}
