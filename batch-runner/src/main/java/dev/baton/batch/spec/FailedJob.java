package dev.baton.batch.spec;

import dev.baton.batch.BatchResult.Failure;

/** The values behind a {@link Failure}. Nested in {@link Totals}, it crashes JDK 17's javadoc. */
public record FailedJob(long sequence, String title, int exitValue, int signal, String reason)
    implements Failure {}
