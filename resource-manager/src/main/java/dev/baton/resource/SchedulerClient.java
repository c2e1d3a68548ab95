package dev.baton.resource;

/**
 * What the resource manager asks of a scheduler. Calls arrive on any thread, the requesting one
 * included, and must neither block nor throw. They may call back into the proxy.
 */
public interface SchedulerClient {
  /** Answers a request. The scheduler holds the virtual processor until it releases it. */
  void granted(VirtualProcessor processor);

  /**
   * Asks for a virtual processor back at the next chore boundary. {@link
   * VirtualProcessor#isRecalled()} is already true. The call may overtake its grant or trail its
   * release, so it is only a prompt to read that flag.
   */
  void recalled(VirtualProcessor processor);
}
