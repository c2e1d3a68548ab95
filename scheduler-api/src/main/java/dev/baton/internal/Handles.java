package dev.baton.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds the handles through which fast paths read volatile fields more weakly. */
public final class Handles {
  private Handles() {}

  /** Returns the handle of an instance field of the class that made the lookup. */
  public static VarHandle field(MethodHandles.Lookup lookup, String name, Class<?> type) {
    try {
      return lookup.findVarHandle(lookup.lookupClass(), name, type);
    } catch (ReflectiveOperationException mistake) {
      throw new LinkageError(name, mistake);
    }
  }
}
