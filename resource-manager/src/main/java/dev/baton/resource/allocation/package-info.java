/**
 * Decides who gets which core. Nothing here reads a clock or touches a thread, so a machine of any
 * size can be simulated. CPUs, nodes and schedulers are dense indexes, not the kernel's numbers.
 */
package dev.baton.resource.allocation;
