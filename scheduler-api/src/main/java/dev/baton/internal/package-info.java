/** What the other packages build on: the scheduler as they see it, spinning, and stack headroom. */
package dev.baton.internal;
