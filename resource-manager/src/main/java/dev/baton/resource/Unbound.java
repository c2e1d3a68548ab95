package dev.baton.resource;

/** Leaves a thread where the operating system puts it. */
enum Unbound implements ThreadBinding {
  INSTANCE;

  @Override
  public void bind(VirtualProcessor processor) {}

  @Override
  public void steer(VirtualProcessor processor) {}
}
