/** How a cancellation reaches nested scopes, and the waits within them. */
package dev.baton.cancel;
