package dev.flexdoctor.collect.image;

import dev.flexdoctor.collect.cloud.ApiFailure;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A download that is named by its digest. Nothing read from it counts until it is verified. */
final class Blob extends InputStream {
  private static final Pattern DIGEST = Pattern.compile("sha(256|512):([0-9a-f]+)");

  private final InputStream body;
  private final IntConsumer received;
  private final MessageDigest hash;
  private final String expected;

  Blob(String digest, InputStream body, IntConsumer received) throws IOException {
    Matcher parts = parts(digest);
    this.body = body;
    this.received = received;
    this.expected = parts.group(2);
    try {
      this.hash = MessageDigest.getInstance("SHA-" + parts.group(1));
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("every Java has SHA-2", e);
    }
  }

  /** The digest, which is then safe in a URL. */
  static String requireDigest(String digest) throws ApiFailure {
    return parts(digest).group();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = body.read(buffer, offset, length);
    if (count > 0) {
      hash.update(buffer, offset, count);
      received.accept(count);
    }
    return count;
  }

  /** For when all of it has been read. */
  void verify() throws ApiFailure {
    if (!HexFormat.of().formatHex(hash.digest()).equals(expected)) {
      throw new ApiFailure(0, "what the registry sent does not match its digest");
    }
  }

  @Override
  public void close() throws IOException {
    body.close();
  }

  private static Matcher parts(String digest) throws ApiFailure {
    Matcher parts = DIGEST.matcher(digest);
    if (!parts.matches()) {
      throw new ApiFailure(0, "the manifest holds a malformed digest");
    }
    return parts;
  }
}
