/**
 * Where work waits, and how it is found. A {@code SchedulingRing} lists its {@code GroupQueues} on
 * a {@code ReadySet}; a context keeps its own work in {@code ContextQueues}; and each virtual
 * processor has a {@code Search} through both.
 */
package dev.baton.groups;
