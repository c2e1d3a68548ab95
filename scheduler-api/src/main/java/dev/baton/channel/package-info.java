/**
 * Channels, and the select that waits on several.
 *
 * <p>A send or receive that need not wait only touches the lock-free {@code Buffer}. One that must
 * wait becomes a {@code Transfer} in its channel's {@code TransferQueue}. All the transfers of one
 * wait share a {@code Claim}, which a partner or the waiter itself decides with one CAS. So exactly
 * one transfer is chosen or none is, and the waiter knows which, however its sleep ended.
 */
package dev.baton.channel;
