package dev.flexdoctor.collect.job;

import dev.flexdoctor.collect.cloud.ApiFailure;
import dev.flexdoctor.collect.cloud.Cloud;
import dev.flexdoctor.collect.cloud.Reads;
import dev.flexdoctor.collect.logs.CloudLogging;
import dev.flexdoctor.evidence.log.LogLine;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One log query. What it has received can be had even if it never ends. */
final class LogSearch {
  private final Cloud cloud;
  private final List<String> scopes;
  private final Supplier<String> filter;
  private final boolean newestFirst;
  private final Set<LogLine> received = new LinkedHashSet<>();
  private String filterInUse = "";

  /** The filter may become narrower between two pages, and the search then starts again. */
  LogSearch(Cloud cloud, List<String> scopes, Supplier<String> filter, boolean newestFirst) {
    this.cloud = cloud;
    this.scopes = scopes;
    this.filter = filter;
    this.newestFirst = newestFirst;
  }

  /** Blocks until the last page, or until there are enough lines. */
  List<LogLine> readUntil(Predicate<List<LogLine>> enough) throws ApiFailure {
    cloud.reads().pages(this::page, unused -> enough.test(received()));
    return received();
  }

  synchronized List<LogLine> received() {
    return List.copyOf(received);
  }

  private Reads.Page<LogLine> page(String token) throws Exception {
    CloudLogging logging = new CloudLogging(cloud);
    // The library takes about as long to load as the job, whose end narrows the filter, to arrive.
    logging.connect();
    String wanted = filter.get();
    Reads.Page<LogLine> page =
        logging.pages(scopes, wanted, newestFirst).fetch(wanted.equals(filterInUse) ? token : "");
    filterInUse = wanted;
    synchronized (this) {
      received.addAll(page.items());
    }
    return page;
  }
}
