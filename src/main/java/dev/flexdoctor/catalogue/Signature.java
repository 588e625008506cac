package dev.flexdoctor.catalogue;

import com.google.auto.value.AutoBuilder;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Words that show a cause. A text matches when it holds one of the phrases and passes the
 * conditions, all without regard to case. Conditions are RE2, so matching is linear.
 *
 * @param naming patterns whose groups, named after placeholders, pull the user's names out of the
 *     text
 * @param summary more specific than the cause's title; used when all its placeholders are known
 */
public record Signature(
    Set<SignatureScope> scopes,
    List<String> phrases,
    List<String> required,
    List<String> forbidden,
    List<String> naming,
    Certainty certainty,
    Precedence precedence,
    @Nullable String summary,
    @Nullable Fix fix) {

  /** Which signature wins when several match one error. */
  public enum Precedence {
    /** It is behind whatever else the error says, as a full disk is behind a failed pip. */
    UNDERLYING,
    SPECIFIC,
    GENERAL
  }

  // Few patterns are needed in any one run, and compiling them all would double the start-up.
  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  static Signature of(SignatureScope scope, String... phrases) {
    return new Signature(
        Set.of(scope),
        Arrays.stream(phrases).map(phrase -> phrase.toLowerCase(Locale.ROOT)).toList(),
        List.of(),
        List.of(),
        List.of(),
        Certainty.STATED,
        Precedence.SPECIFIC,
        null,
        null);
  }

  @AutoBuilder
  interface Builder {
    Builder scopes(Set<SignatureScope> value);

    Builder phrases(List<String> value);

    Builder required(List<String> value);

    Builder forbidden(List<String> value);

    Builder naming(List<String> value);

    Builder certainty(Certainty value);

    Builder precedence(Precedence value);

    Builder summary(@Nullable String value);

    Builder fix(@Nullable Fix value);

    Signature build();
  }

  Signature alsoFrom(SignatureScope... more) {
    return copy().scopes(Sets.union(scopes, Set.of(more)).immutableCopy()).build();
  }

  Signature with(String pattern) {
    return copy().required(plus(required, pattern)).build();
  }

  Signature unless(String pattern) {
    return copy().forbidden(plus(forbidden, pattern)).build();
  }

  Signature naming(String... patterns) {
    return copy().naming(plus(naming, patterns)).build();
  }

  Signature only(Certainty weaker) {
    return copy().certainty(weaker).build();
  }

  Signature ranked(Precedence place) {
    return copy().precedence(place).build();
  }

  Signature says(String wording) {
    return copy().summary(wording).build();
  }

  Signature fix(String text, String command) {
    return copy().fix(new Fix(text, command)).build();
  }

  private Builder copy() {
    return new AutoBuilder_Signature_Builder(this);
  }

  /**
   * The index of the first phrase in a matching text, or -1.
   *
   * @param text on one line, with single spaces
   * @param lowerCase the same text in lower case
   */
  public int find(String text, String lowerCase) {
    for (String phrase : phrases) {
      int at = lowerCase.indexOf(phrase);
      if (at >= 0) {
        boolean passes =
            required.stream().allMatch(pattern -> matcher(pattern, text).find())
                && forbidden.stream().noneMatch(pattern -> matcher(pattern, text).find());
        return passes ? at : -1;
      }
    }
    return -1;
  }

  /** The index of the first phrase in a text, whatever the conditions say, or -1. */
  public int phraseIn(String text) {
    String lowerCase = Ascii.toLowerCase(text);
    return phrases.stream()
        .mapToInt(lowerCase::indexOf)
        .filter(at -> at >= 0)
        .findFirst()
        .orElse(-1);
  }

  /** Adds the names that the text holds. An earlier pattern wins a placeholder. */
  public ResourceNames namesIn(String text, ResourceNames known) {
    ResourceNames names = known;
    for (String pattern : Lists.reverse(naming)) {
      Matcher found = matcher(pattern, text);
      if (found.find()) {
        for (String placeholder : found.pattern().namedGroups().keySet()) {
          names = names.with(Placeholder.valueOf(placeholder), found.group(placeholder));
        }
      }
    }
    return names;
  }

  private static Matcher matcher(String pattern, String text) {
    return COMPILED
        .computeIfAbsent(pattern, source -> Pattern.compile(source, Pattern.CASE_INSENSITIVE))
        .matcher(text);
  }

  private static List<String> plus(List<String> list, String... more) {
    return Stream.concat(list.stream(), Arrays.stream(more)).toList();
  }
}
