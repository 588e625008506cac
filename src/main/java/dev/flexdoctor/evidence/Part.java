package dev.flexdoctor.evidence;

import com.google.gson.reflect.TypeToken;
import java.lang.reflect.Type;
import java.util.List;

/**
 * The key of one part of the evidence. Each is a constant beside the record that it holds. Rules
 * declare the parts that they need, and a snapshot saves each under its name.
 */
@SuppressWarnings("UnusedTypeParameter") // it types what Evidence holds under this key
public final class Part<T> {
  private final String name;
  private final Class<?> record;
  private final boolean list;

  private Part(String name, Class<?> record, boolean list) {
    this.name = name;
    this.record = record;
    this.list = list;
  }

  public static <T> Part<T> of(String name, Class<T> record) {
    return new Part<>(name, record, false);
  }

  public static <T> Part<List<T>> listOf(String name, Class<T> record) {
    return new Part<>(name, record, true);
  }

  public String name() {
    return name;
  }

  public Type type() {
    return list ? TypeToken.getParameterized(List.class, record).getType() : record;
  }

  @Override
  public String toString() {
    return name;
  }
}
