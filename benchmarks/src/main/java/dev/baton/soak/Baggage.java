package dev.baton.soak;

import dev.baton.policy.Propagator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Thread-bound state, which a policy with this propagator must carry into every task. */
final class Baggage implements Propagator<Optional<Object>> {
  private static final ThreadLocal<@Nullable Object> CARRIED = new ThreadLocal<>();

  static @Nullable Object current() {
    return CARRIED.get();
  }

  static void replace() {
    CARRIED.set(new Object());
  }

  @Override
  public Optional<Object> capture() {
    return Optional.ofNullable(current());
  }

  @Override
  public void install(Optional<Object> snapshot) {
    CARRIED.set(snapshot.orElse(null));
  }
}
