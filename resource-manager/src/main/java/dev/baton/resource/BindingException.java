package dev.baton.resource;

/** A thread's CPU mask or memory policy could not be read or set. The message says why. */
public final class BindingException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  BindingException(String message) {
    super(message);
  }
}
