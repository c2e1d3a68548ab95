package dev.baton.batch.process;

import dev.baton.batch.system.Bytes;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Uses {@link ProcessBuilder}, which reports death by signal N as the exit status 128 + N. */
final class PortableSpawner implements Spawner {
  @Override
  public Child spawn(
      String program, List<String> arguments, Map<String, String> variables, @Nullable Feed feed)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(arguments);
    UserEnvironment.restore(builder.environment(), saved -> saved);
    if (arguments.stream().allMatch(Bytes::isAscii)
        && variables.values().stream().allMatch(Bytes::isAscii)) {
      builder.environment().putAll(variables);
    } else {
      // The JDK would encode the text by the locale, so bash is told the bytes.
      StringBuilder script = new StringBuilder();
      variables.forEach(
          (name, value) -> script.append("export " + name + "=" + inAscii(value) + "; "));
      script.append("exec");
      arguments.forEach(argument -> script.append(' ').append(inAscii(argument)));
      builder.command(Spawner.locate("bash"), "--norc", "-c", script.toString());
    }
    if (feed == null) {
      builder.redirectInput(new File("/dev/null"));
    }
    return new PortableChild(builder.start(), feed);
  }

  private static String inAscii(String text) {
    StringBuilder word = new StringBuilder("$'");
    for (byte value : Bytes.encode(text)) {
      boolean plain = value >= ' ' && value != '\\' && value != '\'';
      word.append(plain ? String.valueOf((char) value) : "\\%03o".formatted(value));
    }
    return word.append('\'').toString();
  }

  private record PortableChild(Process process, @Nullable Feed feed) implements Child {
    @Override
    public boolean awaitsReader() {
      try {
        return !process.isAlive()
            || Math.max(process.getInputStream().available(), process.getErrorStream().available())
                >= FULL_PIPE_BYTES;
      } catch (IOException e) {
        return false;
      }
    }

    @Override
    public long pid() {
      return process.pid();
    }

    @Override
    public Outcome await(Sink out, Sink err) {
      CompletableFuture<IOException> feedFailure = new CompletableFuture<>();
      if (feed != null) {
        Daemons.start("baton-job-input", () -> write(feed, feedFailure));
      }
      CompletableFuture<Void> errors =
          CompletableFuture.runAsync(
              () -> pump(process.getErrorStream(), err),
              task -> Daemons.start("baton-job-errors", task));
      pump(process.getInputStream(), out);
      errors.join();
      int status = process.onExit().join().exitValue();
      return feedFailure.isDone() ? Outcome.unfed(feedFailure.join()) : Outcome.of(status, 0);
    }

    private void write(Feed source, CompletableFuture<IOException> failure) {
      byte[] chunk = new byte[1 << 16];
      try (OutputStream input = process.getOutputStream()) {
        for (long fed = 0; fed < source.size(); ) {
          int count;
          try {
            count = source.read(fed, chunk, chunk.length);
          } catch (IOException e) {
            failure.complete(e);
            return;
          }
          input.write(chunk, 0, count);
          fed += count;
        }
      } catch (IOException e) {
        // A child that does not read it all has not failed.
      }
    }

    private static void pump(InputStream stream, Sink sink) {
      try (stream) {
        byte[] bytes = new byte[8192];
        for (int count = stream.read(bytes); count >= 0; count = stream.read(bytes)) {
          sink.write(bytes, count);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
