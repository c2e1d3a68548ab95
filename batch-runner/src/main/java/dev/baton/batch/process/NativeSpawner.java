package dev.baton.batch.process;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.baton.batch.system.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls {@code posix_spawn}. Unlike {@link ProcessBuilder} it needs no helper process, gives the
 * child a session of its own, and tells an exit status from a signal.
 */
final class NativeSpawner implements Spawner {
  /** In place of a descriptor: {@code /dev/null}. */
  static final int NOTHING = -1;

  private static final int O_RDWR = 2;
  private static final short SETSIGMASK_AND_SETSID = 0x08 | 0x80;
  private static final int E2BIG = 7;

  /** More than any C library's {@code posix_spawnattr_t} or {@code posix_spawn_file_actions_t}. */
  private static final int STRUCTURE_BYTES = 1024;

  /** The address of each inherited {@code NAME=value}, by name. */
  private static final Map<String, Long> INHERITED = inherited();

  private final Memory attributes = new Memory(STRUCTURE_BYTES);
  private final Memory actions = new Memory(STRUCTURE_BYTES);
  private final NativeChild.Buffer buffer = new NativeChild.Buffer();
  private Memory vectors = new Memory(1 << 13);

  NativeSpawner() {
    // This leaves the attributes' signal mask empty; the JVM's threads block some signals.
    Libc.posix_spawnattr_init(address(attributes));
    Libc.posix_spawnattr_setflags(address(attributes), SETSIGMASK_AND_SETSID);
  }

  private static Map<String, Long> inherited() {
    Map<String, Long> entries = new LinkedHashMap<>();
    for (Pointer entry : Libc.environment()) {
      String text = entry.getString(0, "ISO-8859-1");
      entries.put(text.substring(0, Math.max(0, text.indexOf('='))), address(entry));
    }
    UserEnvironment.restore(entries, saved -> saved + UserEnvironment.PREFIX.length());
    return entries;
  }

  @Override
  public Child spawn(
      String program, List<String> arguments, Map<String, String> variables, @Nullable Feed feed)
      throws IOException {
    int[] in = {NOTHING, NOTHING};
    int[] out = {NOTHING, NOTHING};
    int[] err = {NOTHING, NOTHING};
    try {
      if (Libc.pipe2(out, Libc.O_CLOEXEC) != 0
          || Libc.pipe2(err, Libc.O_CLOEXEC) != 0
          || (feed != null && Libc.pipe2(in, Libc.O_CLOEXEC) != 0)) {
        throw new IOException(Libc.strerror(Native.getLastError()));
      }
      int pid =
          start(
              program,
              arguments,
              variables,
              new int[] {in[0], out[1], err[1]},
              Descriptors.INHERITED);
      return new NativeChild(pid, out[0], err[0], in[1], feed, buffer);
    } catch (IOException e) {
      close(in[1], out[0], err[0]);
      throw e;
    } finally {
      close(in[0], out[1], err[1]);
    }
  }

  private static void close(int... descriptors) {
    for (int descriptor : descriptors) {
      if (descriptor != NOTHING) {
        Libc.close(descriptor);
      }
    }
  }

  /**
   * Starts a process, and returns its id.
   *
   * @param descriptors what it gets as its descriptors 0, 1 and so on
   * @param kept the only others that it gets, under their own numbers, in ascending order
   */
  int start(
      String program,
      List<String> arguments,
      Map<String, String> variables,
      int[] descriptors,
      int[] kept)
      throws IOException {
    long steps = address(actions);
    Libc.posix_spawn_file_actions_init(steps);
    try {
      for (int target = 0; target < descriptors.length; target++) {
        if (descriptors[target] == NOTHING) {
          Libc.posix_spawn_file_actions_addopen(steps, target, "/dev/null", O_RDWR, 0);
        } else {
          Libc.posix_spawn_file_actions_adddup2(steps, descriptors[target], target);
        }
      }
      closeOthers(descriptors.length, kept, steps);
      List<String> words = new ArrayList<>(List.of(program));
      words.addAll(arguments);
      long argv = writeVectors(words, variables) + Long.BYTES;
      long envp = argv + (arguments.size() + 1L) * Long.BYTES;
      int[] pid = {0};
      int error = Libc.posix_spawn(pid, vectors.getLong(0), steps, address(attributes), argv, envp);
      if (error != 0) {
        throw new IOException(
            error == E2BIG ? "the command is longer than Linux allows" : Libc.strerror(error));
      }
      return pid[0];
    } finally {
      Libc.posix_spawn_file_actions_destroy(steps);
      Reference.reachabilityFence(this);
    }
  }

  /** The kept ones move down and back up, because closing the gaps would take a call for each. */
  private static void closeOthers(int lowest, int[] kept, long steps) {
    for (int i = 0; i < kept.length; i++) {
      Libc.posix_spawn_file_actions_adddup2(steps, kept[i], lowest + i);
    }
    closeFrom(lowest + kept.length, steps);
    for (int i = kept.length - 1; i >= 0 && kept[i] != lowest + i; i--) {
      Libc.posix_spawn_file_actions_adddup2(steps, lowest + i, kept[i]);
      Libc.posix_spawn_file_actions_addclose(steps, lowest + i);
    }
  }

  /** The JVM opens its files without close-on-exec. */
  private static void closeFrom(int lowest, long steps) {
    if (Libc.Recent.AVAILABLE) {
      Libc.Recent.posix_spawn_file_actions_addclosefrom_np(steps, lowest);
      return;
    }
    for (String name :
        Objects.requireNonNullElse(new File("/proc/self/fd").list(), new String[0])) {
      if (Integer.parseInt(name) >= lowest) {
        Libc.posix_spawn_file_actions_addclose(steps, Integer.parseInt(name));
      }
    }
  }

  /**
   * Lays out the program's path and {@code argv}, then {@code envp}, then the new strings that they
   * point to.
   */
  private long writeVectors(List<String> arguments, Map<String, String> variables) {

    List<String> strings = new ArrayList<>(arguments);
    variables.forEach((name, value) -> strings.add(name + "=" + value));
    ByteArrayOutputStream text = new ByteArrayOutputStream(1024);
    int[] offsets = new int[strings.size()];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = text.size();
      text.writeBytes(Bytes.encode(strings.get(i)));
      text.write(0);
    }

    long[] pointers = new long[strings.size() + INHERITED.size() + 2];
    long textOffset = (long) pointers.length * Long.BYTES;
    if (vectors.size() < textOffset + text.size()) {
      vectors.close();
      vectors = new Memory(2 * (textOffset + text.size()));
    }
    for (int i = 0; i < offsets.length; i++) {
      pointers[i < arguments.size() ? i : i + 1] = address(vectors) + textOffset + offsets[i];
    }
    int next = offsets.length + 1;
    for (Map.Entry<String, Long> entry : INHERITED.entrySet()) {
      if (!variables.containsKey(entry.getKey())) {
        pointers[next++] = entry.getValue();
      }
    }
    vectors.write(0, pointers, 0, pointers.length);
    vectors.write(textOffset, text.toByteArray(), 0, text.size());
    return address(vectors);
  }

  private static long address(Pointer pointer) {
    return Pointer.nativeValue(pointer);
  }
}
