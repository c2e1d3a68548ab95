package dev.baton.cli.attach;

import java.util.List;
import java.util.Map;

/** The metrics of a JVM's schedulers and groups, as the {@link Agent} sends them, and when. */
record Reading(long nanos, List<Map<String, String>> rows) {}
