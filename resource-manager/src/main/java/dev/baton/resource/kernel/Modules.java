package dev.baton.resource.kernel;

/** Which of the JDK's modules are there. A runtime made by jlink may have java.base alone. */
public final class Modules {
  public static final boolean MANAGEMENT = has("java.management");
  public static final boolean LOGGING = has("java.logging");
  public static final boolean FLIGHT_RECORDER = has("jdk.jfr");

  private Modules() {}

  private static boolean has(String name) {
    return ModuleLayer.boot().findModule(name).isPresent();
  }
}
