/**
 * Contexts, and the one way in which they sleep and are woken. It knows cancellation only as a
 * {@code Scope}.
 */
package dev.baton.waiting;
