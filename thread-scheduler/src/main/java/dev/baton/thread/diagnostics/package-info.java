/** Metrics and dumps. They read the other parts, and none of those knows of them. */
package dev.baton.thread.diagnostics;
