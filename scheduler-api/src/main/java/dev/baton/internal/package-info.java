/**
 * The fork fast path, the waiting that everything shares, and the interface to scheduler providers.
 * Exported to Baton's own modules only.
 */
package dev.baton.internal;
