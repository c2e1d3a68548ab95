/** Events for Flight Recorder. It knows nothing of the parts that call it. */
package dev.baton.thread.recording;
