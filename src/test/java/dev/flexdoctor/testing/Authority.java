package dev.flexdoctor.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A company's own certificate authority, and a server that it has certified.
 *
 * @param certificate the authority's, in PEM
 */
public record Authority(Path certificate, SSLContext server) {
  private static final String PASSWORD = "secret";

  public static Authority certifying(String host, Path folder)
      throws IOException, GeneralSecurityException {
    Path store = folder.resolve("keys.p12");
    Path certificate = folder.resolve("ca.pem");
    keytool(store, "-genkeypair -keyalg EC -alias ca -dname CN=Corp -ext bc:c");
    keytool(
        store,
        "-genkeypair -keyalg EC -alias server -signer ca -dname CN=%1$s -ext san=dns:%1$s"
            .formatted(host));
    Files.writeString(certificate, keytool(store, "-exportcert -rfc -alias ca"));

    KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    keys.deleteEntry("ca");
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(keys, PASSWORD.toCharArray());
    SSLContext server = SSLContext.getInstance("TLS");
    server.init(managers.getKeyManagers(), null, null);
    return new Authority(certificate, server);
  }

  private static String keytool(Path store, String words) {
    Stream<String> program =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-keystore",
            store.toString(),
            "-storepass",
            PASSWORD);
    Child keytool =
        Child.run(
            Map.of(),
            Stream.concat(program, Splitter.on(' ').splitToStream(words)).toArray(String[]::new));
    assertThat(keytool.exit()).as(keytool.out() + keytool.err()).isZero();
    return keytool.out();
  }
}
