/** Locks and conditions whose waiters pass their virtual processors on. */
package dev.baton.locks;
