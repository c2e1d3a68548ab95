/** Puts Baton's own schedulers on a resource manager of the program's choice. */
package dev.baton.providers;
