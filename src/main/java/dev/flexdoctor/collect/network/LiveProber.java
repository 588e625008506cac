package dev.flexdoctor.collect.network;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.evidence.network.Probe;
import dev.flexdoctor.evidence.network.Probe.Result;
import dev.flexdoctor.text.BadInput;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;

/**
 * Resolves hosts and opens a TCP connection to each, directly as a launcher does. It sends nothing.
 */
public final class LiveProber {
  private static final int DNS_PORT = 53;
  private static final Duration STEP_LIMIT = Duration.ofSeconds(5);

  private final @Nullable InetSocketAddress resolver;
  private final Duration limit;

  private LiveProber(@Nullable InetSocketAddress resolver, Duration limit) {
    this.resolver = resolver;
    this.limit = limit;
  }

  /** Without a resolver, this machine's own is used. */
  public static LiveProber asking(@Nullable String resolver, Duration timeout) {
    return new LiveProber(
        resolver == null ? null : address(resolver),
        Collections.min(List.of(STEP_LIMIT, timeout.dividedBy(2))));
  }

  public CompletableFuture<Probe> probe(String host, int port) {
    return Reads.fork(() -> resolveAndConnect(host, port))
        .completeOnTimeout(
            new Probe(host, Result.RESOLVER_SILENT, "The resolver did not answer in time"),
            limit.toMillis() * 2,
            TimeUnit.MILLISECONDS);
  }

  private Probe resolveAndConnect(String host, int port) {
    InetAddress address;
    try {
      address = resolve(host);
    } catch (UnknownHostException e) {
      return new Probe(
          host,
          Result.NO_ADDRESS,
          host + " does not resolve: " + String.valueOf(e.getMessage()).replace(host + ": ", ""));
    } catch (IOException e) {
      return new Probe(host, Result.RESOLVER_SILENT, "The resolver did not answer");
    }
    String resolves = host + " resolves to " + address.getHostAddress();
    if (address.isAnyLocalAddress()
        || address.isLinkLocalAddress()
        || address.isMulticastAddress()) {
      return new Probe(host, Result.NO_ADDRESS, resolves + ", where no server can be");
    }
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(new InetSocketAddress(address, port), Math.max(1, (int) limit.toMillis()));
      return new Probe(host, Result.CONNECTED, resolves + ", and TCP " + port + " connects");
    } catch (IOException e) {
      return new Probe(
          host, Result.NOT_CONNECTED, resolves + ", but TCP " + port + " fails: " + e.getMessage());
    }
  }

  private InetAddress resolve(String host) throws IOException {
    Stream<InetAddress> addresses =
        resolver == null || InetAddresses.isInetAddress(host)
            ? Stream.of(InetAddress.getAllByName(host))
            : ask(resolver, host);
    return addresses
        .filter(Inet4Address.class::isInstance)
        .findFirst()
        .orElseThrow(() -> new UnknownHostException("no A record"));
  }

  private Stream<InetAddress> ask(InetSocketAddress server, String host) throws IOException {
    SimpleResolver client = new SimpleResolver(server);
    client.setTimeout(limit);
    Message answer =
        client.send(
            Message.newQuery(
                Record.newRecord(Name.fromString(host, Name.root), Type.A, DClass.IN)));
    if (answer.getRcode() != Rcode.NOERROR) {
      throw new UnknownHostException(Rcode.string(answer.getRcode()));
    }
    return answer.getSection(Section.ANSWER).stream()
        .filter(ARecord.class::isInstance)
        .map(record -> ((ARecord) record).getAddress());
  }

  private static InetSocketAddress address(String resolver) {
    try {
      HostAndPort parsed = HostAndPort.fromString(resolver).withDefaultPort(DNS_PORT);
      if (parsed.getHost().isEmpty() || parsed.getPort() == 0) {
        throw new IllegalArgumentException();
      }
      return new InetSocketAddress(InetAddress.getByName(parsed.getHost()), parsed.getPort());
    } catch (IllegalArgumentException e) {
      throw new BadInput(
          "--resolver must be HOST or HOST:PORT, such as 10.0.0.2:53; it is '" + resolver + "'", e);
    } catch (UnknownHostException e) {
      throw new BadInput("--resolver: no address for " + resolver, e);
    }
  }
}
