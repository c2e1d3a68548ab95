/**
 * A seeded stress test of the whole runtime; docs/internals/verification.md describes it.
 *
 * <p>{@link dev.baton.soak.Soak} runs one {@code Round} after another. A round opens a few {@code
 * Venue}s, each a scheduler with a random policy. Its players perform {@code Play}s on them, each a
 * {@code Scenario} in a {@code Setting}, while a {@code Meddler} interferes. Every task has a
 * {@code Ticket} in the round's {@code Ledger}, which is audited once the schedulers have
 * terminated.
 */
@NullMarked
package dev.baton.soak;

import org.jspecify.annotations.NullMarked;
