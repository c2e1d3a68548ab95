package dev.baton.thread.hosting;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * A container's class loader for one application. Like a badly merged fat jar, it has no service
 * files; and it has no OSHI, which stands for a version that Baton does not know.
 */
final class Application extends URLClassLoader {
  private final String ownPrefix;

  /** It defines the classes whose names have this prefix, and shares the container's others. */
  Application(String ownPrefix) throws IOException {
    super(classPath(), ClassLoader.getSystemClassLoader());
    this.ownPrefix = ownPrefix;
  }

  /** Runs the application's own copy of a class, on the calling thread. */
  void run(Class<? extends Runnable> program) throws ReflectiveOperationException {
    Thread caller = Thread.currentThread();
    ClassLoader usual = caller.getContextClassLoader();
    caller.setContextClassLoader(this);
    try {
      loadClass(program.getName()).asSubclass(Runnable.class).getConstructor().newInstance().run();
    } finally {
      caller.setContextClassLoader(usual);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (name.startsWith("oshi.")) {
      throw new ClassNotFoundException(name);
    } else if (!name.startsWith(ownPrefix)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  public Enumeration<URL> getResources(String name) {
    return Collections.emptyEnumeration();
  }

  private static URL[] classPath() throws IOException {
    List<URL> entries = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      entries.add(new File(entry).toURI().toURL());
    }
    return entries.toArray(URL[]::new);
  }
}
