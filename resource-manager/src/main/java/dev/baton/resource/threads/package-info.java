/** How Baton makes and starts threads, so that they inherit nothing from an accidental caller. */
package dev.baton.resource.threads;
