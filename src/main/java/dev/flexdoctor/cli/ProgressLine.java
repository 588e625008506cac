package dev.flexdoctor.cli;

import dev.flexdoctor.collect.Progress;
import dev.flexdoctor.text.Printable;
import dev.flexdoctor.text.Words;

/** One line on a terminal's stderr that shows that work goes on, and is wiped when it ends. */
public final class ProgressLine implements Progress, AutoCloseable {
  private static final int BAR = 30;
  private static final long REDRAW_NANOS = 100_000_000;

  private final Host host;
  private volatile long drawnAt = System.nanoTime();
  private int drawn;
  private boolean closed;

  ProgressLine(Host host) {
    this.host = host;
  }

  public synchronized void show(String text) {
    if (host.errIsTerminal() && !closed && (drawn > 0 || !text.isEmpty())) {
      String line = Printable.line(text);
      host.err()
          .print(
              "\r"
                  + line
                  + " ".repeat(Math.max(0, drawn - line.length()))
                  + (line.isEmpty() ? "\r" : ""));
      host.err().flush();
      drawn = line.length();
    }
  }

  /** Tells the user something, on a line of its own. */
  public synchronized void notice(String text) {
    show("");
    host.notice(text);
  }

  @Override
  public void update(long bytesRead, long totalBytes) {
    if (System.nanoTime() - drawnAt > REDRAW_NANOS) {
      drawnAt = System.nanoTime();
      int done = totalBytes < bytesRead ? -1 : (int) (BAR * bytesRead / Math.max(1, totalBytes));
      show(
          "Reading "
              + (done < 0 ? "" : "█".repeat(done) + "░".repeat(BAR - done) + " ")
              + Words.size(bytesRead)
              + (done < 0 ? "" : " of " + Words.size(totalBytes)));
    }
  }

  @Override
  public synchronized void waiting(String reason) {
    if (host.errIsTerminal() && !closed) {
      notice(reason);
    }
  }

  /** A download that is no longer needed may go on, and must not draw over the report. */
  @Override
  public synchronized void close() {
    show("");
    closed = true;
  }
}
