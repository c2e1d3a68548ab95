package dev.baton.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The one class that is loaded into another JVM. It changes no class there, and answers requests on
 * a thread that ends when the command hangs up.
 *
 * <p>It calls Baton's public API by reflection, since that may be in any class loader, or several.
 * It knows no count by name, because a JVM keeps the first version of this class that it is given.
 *
 * <p>A request is one byte. An answer is a number of rows; a row, a number of names and values;
 * each of those, a length and that many bytes of UTF-8.
 */
public final class Agent implements Runnable {
  /** Asks for a row for each copy of Baton, with its {@link #TEXT}. */
  static final int DUMP = 'D';

  /** Asks for a row for each scheduler, and one for each of its groups. */
  static final int METRICS = 'M';

  // The names in a row, beside those of the counts.
  static final String TEXT = "text";
  static final String ERROR = "error";
  static final String ID = "id";
  static final String SCHEDULER = "scheduler";
  static final String GROUP = "name";

  private final SocketChannel channel;
  private final Instrumentation jvm;

  private Agent(SocketChannel channel, Instrumentation jvm) {
    this.channel = channel;
    this.jvm = jvm;
  }

  /** The JVM calls this on the thread that also serves jcmd and jstack, which must stay free. */
  public static void agentmain(String socket, Instrumentation jvm) throws IOException {
    SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
    try {
      Thread thread = new Thread(new Agent(channel, jvm), "baton-attach");
      thread.setDaemon(true);
      thread.start();
    } catch (OutOfMemoryError noThread) {
      channel.close();
      throw noThread;
    }
  }

  @Override
  public void run() {
    try (channel) {
      InputStream in = Channels.newInputStream(channel);
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
      for (int request = in.read(); request >= 0; request = in.read()) {
        write(answer(request), out);
      }
    } catch (IOException hungUp) {
      // The command was interrupted.
    }
  }

  private List<Map<String, String>> answer(int request) {
    try {
      List<Map<String, String>> rows = new ArrayList<>();
      for (Class<?> type : jvm.getAllLoadedClasses()) {
        if (type.getName().equals("dev.baton.Scheduler")) {
          if (request == DUMP) {
            rows.add(Map.of(TEXT, (String) type.getMethod("dumpAll").invoke(null)));
          } else {
            addMetrics(type, rows);
          }
        }
      }
      return rows.isEmpty() && request == DUMP
          ? List.of(Map.of(ERROR, "it has not loaded Baton"))
          : rows;
    } catch (NoSuchMethodException missing) {
      return List.of(Map.of(ERROR, "its Baton is too old to have " + missing.getMessage()));
    } catch (InvocationTargetException failure) {
      return List.of(Map.of(ERROR, String.valueOf(failure.getCause())));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
      return List.of(Map.of(ERROR, failure.toString()));
    }
  }

  private static void addMetrics(Class<?> type, List<Map<String, String>> rows)
      throws ReflectiveOperationException {
    Method policy = type.getMethod("policy");
    Method metrics = type.getMethod("metrics");
    Class<?> groupType =
        Class.forName("dev.baton.SchedulerMetrics$Group", false, type.getClassLoader());
    for (Object scheduler : (List<?>) type.getMethod("all").invoke(null)) {
      Object name = policy.getReturnType().getMethod("name").invoke(policy.invoke(scheduler));
      Map<String, String> identity =
          Map.of(
              ID, Integer.toString(System.identityHashCode(scheduler)), SCHEDULER, (String) name);
      Object snapshot = metrics.invoke(scheduler);
      rows.add(addCounts(new HashMap<>(identity), "", metrics.getReturnType(), snapshot));
      for (Object group : (List<?>) metrics.getReturnType().getMethod("groups").invoke(snapshot)) {
        rows.add(addCounts(new HashMap<>(identity), "", groupType, group));
      }
    }
  }

  /** Names each count after its accessor, as in {@code queueDelay.maxNanos}. */
  private static Map<String, String> addCounts(
      Map<String, String> row, String prefix, Class<?> type, Object counts)
      throws ReflectiveOperationException {
    for (Method accessor : type.getMethods()) {
      Class<?> result = accessor.getReturnType();
      if (accessor.getParameterCount() > 0 || Modifier.isStatic(accessor.getModifiers())) {
        continue;
      }
      if (result.isPrimitive() || result == String.class) {
        row.put(prefix + accessor.getName(), String.valueOf(accessor.invoke(counts)));
      } else if (result.getName().startsWith("dev.baton.")) {
        addCounts(row, prefix + accessor.getName() + ".", result, accessor.invoke(counts));
      }
    }
    return row;
  }

  private static void write(List<Map<String, String>> rows, DataOutputStream out)
      throws IOException {
    out.writeInt(rows.size());
    for (Map<String, String> row : rows) {
      out.writeInt(row.size());
      for (Map.Entry<String, String> entry : row.entrySet()) {
        for (String text : List.of(entry.getKey(), entry.getValue())) {
          byte[] bytes = text.getBytes(UTF_8);
          out.writeInt(bytes.length);
          out.write(bytes);
        }
      }
    }
    out.flush();
  }
}
