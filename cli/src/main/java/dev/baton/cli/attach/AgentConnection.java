package dev.baton.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.baton.batch.BatchException;
import dev.baton.batch.sharing.PrivateFolder;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** A command's line to the {@link Agent} in another JVM: a socket that only this user can reach. */
final class AgentConnection implements AutoCloseable {
  private final long pid;
  private final SocketChannel channel;
  private final DataInputStream in;

  private AgentConnection(long pid, SocketChannel channel) {
    this.pid = pid;
    this.channel = channel;
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
  }

  static AgentConnection to(long pid) {
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new BatchException("attaching needs the module jdk.attach; set JAVA_HOME to a JDK");
    }
    TargetJvm.check(pid);
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      Path folder = PrivateFolder.find().toAbsolutePath();
      Path socket = folder.resolve("attach-" + ProcessHandle.current().pid());
      Files.deleteIfExists(socket);
      try {
        server.bind(UnixDomainSocketAddress.of(socket));
        TargetJvm.loadAgent(pid, agentIn(folder), socket);
        // The agent has connected by now, unless it failed in a way that the JVM does not pass on.
        server.configureBlocking(false);
        SocketChannel channel = server.accept();
        if (channel == null) {
          throw new IOException("its agent failed to start; see its standard error");
        }
        return new AgentConnection(pid, channel);
      } finally {
        Files.deleteIfExists(socket);
      }
    } catch (IOException e) {
      throw new BatchException("attach to process " + pid, e);
    }
  }

  /** The jar keeps its name, since a JVM adds each new one to its class path for good. */
  private static Path agentIn(Path folder) throws IOException {
    String entry = Agent.class.getName().replace('.', '/') + ".class";
    byte[] code;
    try (InputStream bytes = requireNonNull(Agent.class.getResourceAsStream("/" + entry))) {
      code = bytes.readAllBytes();
    }
    Path jar = folder.resolve("agent-%08x.jar".formatted(Arrays.hashCode(code)));
    if (!Files.exists(jar)) {
      Manifest manifest = new Manifest();
      manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
      manifest.getMainAttributes().putValue("Agent-Class", Agent.class.getName());
      Path partial = Files.createTempFile(folder, "agent-", ".part");
      try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(partial), manifest)) {
        out.putNextEntry(new JarEntry(entry));
        out.write(code);
      }
      Files.move(partial, jar, ATOMIC_MOVE);
    }
    return jar;
  }

  /** Returns the agent's answer, or nothing if the JVM has ended. */
  Optional<List<Map<String, String>>> ask(int request) {
    List<Map<String, String>> rows = new ArrayList<>();
    try {
      channel.write(ByteBuffer.wrap(new byte[] {(byte) request}));
      for (int count = in.readInt(); count > 0; count--) {
        rows.add(readRow());
      }
    } catch (IOException ended) {
      return Optional.empty();
    }
    if (!rows.isEmpty() && rows.get(0).containsKey(Agent.ERROR)) {
      throw new BatchException("cannot read process " + pid + ": " + rows.get(0).get(Agent.ERROR));
    }
    return Optional.of(rows);
  }

  private Map<String, String> readRow() throws IOException {
    Map<String, String> row = new HashMap<>();
    for (int count = in.readInt(); count > 0; count--) {
      row.put(readText(), readText());
    }
    return row;
  }

  private String readText() throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new BatchException("hang up on process " + pid, e);
    }
  }
}
