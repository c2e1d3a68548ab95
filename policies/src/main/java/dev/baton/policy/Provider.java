package dev.baton.policy;

/**
 * What makes a policy's scheduler, in place of its {@link SchedulerKind}. This type only lets a
 * policy hold one: implement {@code dev.baton.spi.SchedulerProvider}.
 */
public interface Provider {}
