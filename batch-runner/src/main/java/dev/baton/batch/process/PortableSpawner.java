package dev.baton.batch.process;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Uses {@link ProcessBuilder}, which reports death by signal N as the exit status 128 + N. */
final class PortableSpawner implements Spawner {
  @Override
  public Child spawn(List<String> arguments, Map<String, String> variables) throws IOException {
    Charset locale = Charset.forName(System.getProperty("native.encoding"));
    if (!arguments.stream().allMatch(locale.newEncoder()::canEncode)) {
      throw new IOException("the command cannot be written in " + locale + "; use a UTF-8 locale");
    }
    ProcessBuilder builder = new ProcessBuilder(arguments).redirectInput(new File("/dev/null"));
    UserEnvironment.hidden().forEach(builder.environment()::remove);
    builder.environment().putAll(UserEnvironment.restored());
    builder.environment().putAll(variables);
    return new PortableChild(builder.start());
  }

  private record PortableChild(Process process) implements Child {
    @Override
    public long pid() {
      return process.pid();
    }

    @Override
    public Outcome await(Sink out, Sink err) {
      CompletableFuture<Void> errors =
          CompletableFuture.runAsync(
              () -> pump(process.getErrorStream(), err),
              task -> Daemons.start("baton-job-errors", task));
      pump(process.getInputStream(), out);
      errors.join();
      return Outcome.of(process.onExit().join().exitValue(), 0);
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
