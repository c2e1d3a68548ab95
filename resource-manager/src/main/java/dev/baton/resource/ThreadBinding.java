package dev.baton.resource;

/** Ties one platform thread to the virtual processors that it runs on, as its policy says. */
public interface ThreadBinding {
  /**
   * Called by the thread whenever it starts to run on a virtual processor. Pins it, or undoes
   * {@link #steer}. Makes no system call if there is nothing to change, and never throws.
   */
  void bind(VirtualProcessor processor);

  /**
   * Called by the waker, before the sleeping thread can see its virtual processor. Makes the thread
   * wake on that processor's node: on the waker's CPU if the processor {@linkplain
   * VirtualProcessor#isHandedOver() is handed over}, and otherwise away from it.
   */
  void steer(VirtualProcessor processor);
}
