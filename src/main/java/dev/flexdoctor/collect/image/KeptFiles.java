package dev.flexdoctor.collect.image;

import dev.flexdoctor.collect.program.LocalFile;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which files of a layer are copied as it streams past, because they may be read later.
 *
 * @param named the paths that the image's variables name
 */
record KeptFiles(Set<String> named, boolean classes) {
  private static final Pattern TEXT =
      Pattern.compile("\\.(py|txt|in|json)$|/(release|pip\\.conf)$");
  private static final Pattern CODE = Pattern.compile("\\.(jar|JAR|class)$");
  private static final Pattern NOT_THE_USERS =
      Pattern.compile("/(lib(64)?/python[\\d.]*|google-cloud-sdk|node_modules)/|^/usr/share/doc/");

  boolean include(String path, long size) {
    boolean usual =
        (TEXT.matcher(path).find() && size <= LocalFile.MAX_TEXT_MEGABYTES * 1_000_000L)
            || (classes && CODE.matcher(path).find());
    return named.contains(path) || (usual && !NOT_THE_USERS.matcher(path).find());
  }
}
