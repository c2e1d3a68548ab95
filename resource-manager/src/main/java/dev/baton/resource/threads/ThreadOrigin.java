package dev.baton.resource.threads;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The thread group and class loader that new threads get. Whoever happens to need a thread makes
 * it, and the JDK would give it that caller's. The caller's group could then interrupt other
 * people's tasks, and its application could not be unloaded while the thread lived.
 */
public final class ThreadOrigin {
  /** For threads that serve every caller: the JVM's top group, and Baton's own class loader. */
  public static final ThreadOrigin SHARED =
      new ThreadOrigin(topGroup(), ThreadOrigin.class.getClassLoader());

  /** From this JDK on, a thread does not keep the protection domains of its maker's stack. */
  private static final int FIRST_JDK_WITHOUT_DOMAINS = 24;

  private final ThreadGroup group;
  private final @Nullable ClassLoader classLoader;

  private ThreadOrigin(ThreadGroup group, @Nullable ClassLoader classLoader) {
    this.group = group;
    this.classLoader = classLoader;
  }

  /** For the threads of something that the caller is creating, and so owns. */
  public static ThreadOrigin ofCaller() {
    Thread caller = Thread.currentThread();
    return new ThreadOrigin(caller.getThreadGroup(), caller.getContextClassLoader());
  }

  public ThreadGroup group() {
    return group;
  }

  public @Nullable ClassLoader classLoader() {
    return classLoader;
  }

  /** Returns an origin with this group alone, which keeps no application's classes loaded. */
  public ThreadOrigin withSharedClassLoader() {
    return new ThreadOrigin(group, SHARED.classLoader);
  }

  /** Makes a daemon of normal priority. A stack size of zero is the JVM's. */
  public Thread newThread(String name, long stackBytes, Runnable body) {
    return make(
        new Function<ThreadGroup, Thread>() { // A lambda would slow a cold start.
          @Override
          public Thread apply(ThreadGroup in) {
            return new Thread(in, body, name, stackBytes, /* inheritThreadLocals= */ false);
          }
        });
  }

  /** Like {@link #newThread}, for a subclass. Its constructor must inherit no thread-locals. */
  @SuppressWarnings({"removal", "ThreadPriorityCheck"})
  public <T extends Thread> T make(Function<ThreadGroup, T> constructor) {
    T thread =
        Runtime.version().feature() >= FIRST_JDK_WITHOUT_DOMAINS
            ? constructor.apply(group)
            : AccessController.doPrivileged(new Construction<>(group, constructor));
    thread.setDaemon(true);
    thread.setPriority(Thread.NORM_PRIORITY);
    thread.setContextClassLoader(classLoader);
    return thread;
  }

  private static ThreadGroup topGroup() {
    ThreadGroup top = Thread.currentThread().getThreadGroup();
    while (top.getParent() != null) {
      top = top.getParent();
    }
    return top;
  }

  /** Runs where the callers' frames do not count, since each domain refers to a class loader. */
  private record Construction<T extends Thread>(
      ThreadGroup group, Function<ThreadGroup, T> constructor) implements PrivilegedAction<T> {
    @Override
    public T run() {
      try {
        return constructor.apply(group);
      } catch (IllegalThreadStateException destroyed) { // Up to JDK 18, a group can be.
        return constructor.apply(SHARED.group);
      }
    }
  }
}
