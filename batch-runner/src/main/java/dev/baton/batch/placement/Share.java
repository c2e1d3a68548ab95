package dev.baton.batch.placement;

/**
 * What a runner has of one resource, and what its waiting jobs could use.
 *
 * @param wanted beyond what it holds
 * @param step what its next job needs
 */
public record Share(long held, long wanted, long step) {
  public static final Share NONE = new Share(0, 0, 0);

  Share holding(long amount) {
    return new Share(amount, wanted, step);
  }
}
