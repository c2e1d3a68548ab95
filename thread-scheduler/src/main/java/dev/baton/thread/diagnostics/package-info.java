/** Flight Recorder events, and the analysis of waits behind a dump. Nothing here schedules. */
@NullMarked
package dev.baton.thread.diagnostics;

import org.jspecify.annotations.NullMarked;
