package dev.baton.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A value for each class, which keeps neither that class nor Baton's own from being unloaded.
 *
 * <p>A {@link ClassValue} alone would store it in the class. In one that outlives Baton, such as
 * the JDK's or a container's, that would keep Baton loaded, so the values of those are kept here.
 */
public abstract class PerClass<T> {
  private final Map<Class<?>, T> ofOuterClasses = new ConcurrentHashMap<>();

  private final ClassValue<@Nullable T> ofOthers =
      new ClassValue<>() {
        @Override
        protected @Nullable T computeValue(Class<?> type) {
          return isOuter(type.getClassLoader()) ? null : newValue();
        }
      };

  protected abstract T newValue();

  public final T get(Class<?> type) {
    T value = ofOthers.get(type);
    if (value == null) {
      value = ofOuterClasses.get(type);
    }
    return value != null ? value : ofOuterClasses.computeIfAbsent(type, absent -> newValue());
  }

  /** Whether a loader is an ancestor of Baton's. */
  private static boolean isOuter(@Nullable ClassLoader loader) {
    for (ClassLoader own = PerClass.class.getClassLoader(); own != null; own = own.getParent()) {
      if (own.getParent() == loader) {
        return true;
      }
    }
    return false;
  }
}
