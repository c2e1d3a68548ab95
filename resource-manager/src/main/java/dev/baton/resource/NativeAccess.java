package dev.baton.resource;

import dev.baton.resource.kernel.KernelFiles;
import dev.baton.resource.kernel.Modules;
import dev.baton.resource.threads.KernelInheritance;
import dev.baton.resource.threads.ThreadOrigin;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Decides whether and when JNA is loaded, which takes about 100 ms and may fail. */
final class NativeAccess {
  private static final int FIRST_JDK_THAT_WARNS = 24;
  private static final AtomicBoolean wanted = new AtomicBoolean();
  private static volatile boolean steerable;

  private NativeAccess() {}

  /** Whether masks can be set at once, and without having been asked for. */
  static boolean maySteer() {
    return steerable;
  }

  /** Loads JNA if need be, and returns why native calls cannot be made, or null if they can. */
  static @Nullable String obstacle() {
    return Loader.OBSTACLE;
  }

  /** Starts loading JNA on another thread, unless that would print a warning or be of no use. */
  static void loadInBackground() {
    if (KernelFiles.LINUX && !wanted.get() && wanted.compareAndSet(false, true)) {
      try {
        KernelInheritance.start(
            ThreadOrigin.SHARED.newThread("baton-native-loader", 0, new BackgroundLoad()));
      } catch (OutOfMemoryError e) {
        // No thread to spare: workers go unsteered.
      }
    }
  }

  /** Whether the JVM lets JNA load without a warning. */
  static boolean isSilent() {
    if (Runtime.version().feature() < FIRST_JDK_THAT_WARNS) {
      return true;
    }
    try {
      Class<?> jna =
          Class.forName("com.sun.jna.Native", false, NativeAccess.class.getClassLoader());
      return (Boolean) Module.class.getMethod("isNativeAccessEnabled").invoke(jna.getModule());
    } catch (ReflectiveOperationException | LinkageError e) {
      return false;
    }
  }

  static final class BackgroundLoad implements Runnable {
    @Override
    public void run() {
      if (isSilent() && GuardedCall.SET_AFFINITY.isKnownSafe()) {
        obstacle();
      }
    }
  }

  private static final class Loader {
    static final @Nullable String OBSTACLE = load();

    private static @Nullable String load() {
      if (!KernelFiles.LINUX) {
        return "threads can be bound only on Linux, without -Dbaton.portable, and this is "
            + System.getProperty("os.name");
      } else if (!Modules.LOGGING) {
        return "JNA needs the module java.logging, which this runtime lacks";
      }
      // JNA would log its failure, with a stack trace, before it throws.
      Logger log = Logger.getLogger("com.sun.jna.Native");
      Level level = log.getLevel();
      log.setLevel(Level.OFF);
      try {
        SystemCalls.link();
        steerable = GuardedCall.SET_AFFINITY.isKnownSafe();
        return null;
      } catch (BindingException e) {
        return e.getMessage();
      } catch (LinkageError | RuntimeException e) {
        return "JNA could not be loaded; it needs native access, and a folder that it may write and"
            + " run code from (-Djna.tmpdir): "
            + e;
      } finally {
        log.setLevel(level);
      }
    }
  }
}
