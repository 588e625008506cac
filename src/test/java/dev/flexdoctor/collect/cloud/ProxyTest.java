package dev.flexdoctor.collect.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.flexdoctor.collect.Progress;
import dev.flexdoctor.collect.logs.CloudLogging;
import dev.flexdoctor.evidence.Fact;
import dev.flexdoctor.evidence.Project;
import dev.flexdoctor.testing.Authority;
import dev.flexdoctor.testing.FakeCloud;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A company's set-up: a proxy with a password, and a certificate authority of its own. The proxy
 * leads only to loopback.
 */
class ProxyTest {
  private static final String HOST = "apis.corp.invalid";
  private static final String LOGIN =
      "Basic " + Base64.getEncoder().encodeToString("ann:p@ss".getBytes(UTF_8));

  @TempDir static Path folder;
  private static final List<String> TUNNELS = new CopyOnWriteArrayList<>();
  private static HttpsServer api;
  private static ServerSocket proxy;

  @BeforeAll
  static void start() throws Exception {
    SSLContext tls = Authority.certifying(HOST, folder).server();
    api = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    api.setHttpsConfigurator(new HttpsConfigurator(tls));
    api.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          try (OutputStream body = exchange.getResponseBody()) {
            body.write("{\"projectId\":\"p\",\"name\":\"projects/1\"}".getBytes(UTF_8));
          }
        });
    api.start();
    proxy = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    Reads.inBackground(ProxyTest::acceptTunnels);
  }

  @AfterAll
  static void stop() throws IOException {
    api.stop(0);
    proxy.close();
  }

  @Test
  void restGoesThroughTheProxyAndTrustsOnlyTheGivenAuthority() {
    Map<String, String> settings = settings();
    Fact<Project> untrusted = cloud(settings).project("p").join();
    settings.put("CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE", folder.resolve("ca.pem").toString());

    assertThat(untrusted.gap().orElseThrow().sentence()).contains("core/custom_ca_certs_file");
    assertThat(cloud(settings).project("p").join()).isEqualTo(Fact.of(new Project("p", "1", null)));
  }

  @Test
  void grpcUsesGcloudsProxyProperties() {
    Map<String, String> settings = settings();
    settings.putAll(
        Map.of(
            "HTTPS_PROXY",
            "",
            "CLOUDSDK_PROXY_ADDRESS",
            "127.0.0.1",
            "CLOUDSDK_PROXY_PORT",
            String.valueOf(proxy.getLocalPort()),
            "CLOUDSDK_PROXY_USERNAME",
            "ann",
            "CLOUDSDK_PROXY_PASSWORD",
            "p@ss"));
    Cloud cloud = cloud(settings);

    cloud
        .reads()
        .list(
            CloudLogging.source("logs", "p"),
            new CloudLogging(cloud).pages(List.of("projects/p"), "", false))
        .join();

    assertThat(TUNNELS).anyMatch(tunnel -> tunnel.startsWith("CONNECT " + HOST + ":8443 "));
  }

  @ParameterizedTest
  @CsvSource({
    "'', a.googleapis.com, true",
    "'x, .googleapis.com', a.googleapis.com, false",
    "googleapis.com:443, a.googleapis.com, false",
    "apis.com, a.googleapis.com, true",
    "*, gcr.io, false",
    "'', 127.0.0.1, false"
  })
  void noProxyMatchesWholeLabels(String bypassed, String host, boolean proxied) {
    Map<String, String> settings = settings();
    settings.put("no_proxy", bypassed);

    assertThat(new Proxies(new GcloudConfig(settings)).forHost(host).isPresent())
        .isEqualTo(proxied);
  }

  private static Map<String, String> settings() {
    return new HashMap<>(
        Map.of(
            "CLOUDSDK_CONFIG",
            folder.toString(),
            "NO_GCE_CHECK",
            "true",
            "CLOUDSDK_AUTH_ACCESS_TOKEN",
            FakeCloud.TOKEN,
            "HTTPS_PROXY",
            "http://ann:p%40ss@127.0.0.1:" + proxy.getLocalPort(),
            "CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER",
            "https://" + HOST,
            "CLOUDSDK_API_ENDPOINT_OVERRIDES_LOGGING",
            "https://" + HOST + ":8443"));
  }

  private static Cloud cloud(Map<String, String> settings) {
    return new Cloud(
        new GcloudConfig(settings), Deadline.after(Duration.ofMinutes(1)), Progress.NONE);
  }

  private static void acceptTunnels() {
    try {
      while (true) {
        Socket client = proxy.accept();
        Reads.inBackground(() -> tunnel(client));
      }
    } catch (IOException closed) {
      // The tests are over.
    }
  }

  private static void tunnel(Socket client) {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), api.getAddress().getPort())) {
      List<String> request =
          new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .toList();
      boolean allowed =
          request.stream().anyMatch(header -> header.endsWith("uthorization: " + LOGIN));
      client
          .getOutputStream()
          .write(
              (allowed
                      ? "HTTP/1.1 200 OK\r\n\r\n"
                      : String.join(
                          "\r\n",
                          "HTTP/1.1 407 Who",
                          "Proxy-Authenticate: Basic realm=\"corp\"",
                          "Connection: close",
                          "",
                          ""))
                  .getBytes(UTF_8));
      if (allowed) {
        TUNNELS.add(request.get(0));
        Reads.inBackground(() -> copy(client, server));
        copy(server, client);
      }
    } catch (IOException closed) {
      // One side hung up.
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException closed) {
      // One side hung up.
    }
  }
}
