package dev.baton.batch.journal;

/**
 * What a run knows of the jobs that it does not attempt. With its attempts, that tells how far it
 * is.
 *
 * @param total all its jobs, or {@link dev.baton.batch.JobSource#UNKNOWN_SIZE} while the input is
 *     being read
 * @param ended whether the run is over
 */
public record Counts(
    long run, long total, long succeededBefore, long failedBefore, long skipped, boolean ended) {}
