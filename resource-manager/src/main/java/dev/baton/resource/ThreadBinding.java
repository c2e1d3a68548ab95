package dev.baton.resource;

/** Ties one platform thread to the virtual processors that it runs on, as its policy says. */
public interface ThreadBinding {
  /**
   * Called by the thread whenever it starts to run on a virtual processor. Pins it, or undoes
   * {@link #steer}. Makes no system call if there is nothing to change, and never throws.
   */
  void bind(VirtualProcessor processor);

  /**
   * Called by a waker that will go on running, before the sleeping thread can see its virtual
   * processor. Makes the thread wake on that processor's node, and not on the waker's CPU.
   */
  void steer(VirtualProcessor processor);
}
