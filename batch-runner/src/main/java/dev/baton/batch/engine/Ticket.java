package dev.baton.batch.engine;

import dev.baton.batch.spec.JobSpec;
import java.util.List;

/**
 * A job that this run is to do.
 *
 * @param sequence its position in the input, from 1
 * @param id its identity in the journal; without a log, its sequence number
 * @param lineage the sum of the stamps of the prerequisites that have succeeded
 * @param waitsFor the ids of the other prerequisites
 */
public record Ticket(long sequence, long id, JobSpec job, long lineage, List<Long> waitsFor) {}
