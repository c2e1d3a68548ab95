package dev.baton.batch.engine;

import dev.baton.batch.files.Ownership;
import dev.baton.batch.spec.JobSpec;
import java.util.List;

/**
 * A job that this run is to do.
 *
 * @param sequence its position in the input, from 1
 * @param id its identity in the journal; without a log, its sequence number
 * @param lineage the sum of the stamps of the prerequisites that have succeeded
 * @param waitsFor the ids of the other prerequisites
 * @param reason why it has to run
 */
public record Ticket(
    long sequence,
    long id,
    JobSpec job,
    long lineage,
    List<Long> waitsFor,
    String reason,
    Ownership ownership) {
  /** This ticket, once some of its prerequisites have succeeded. */
  public Ticket advanced(long newLineage, List<Long> stillWaitsFor) {
    return new Ticket(sequence, id, job, newLineage, stillWaitsFor, reason, ownership);
  }

  public Ticket with(Ownership other) {
    return new Ticket(sequence, id, job, lineage, waitsFor, reason, other);
  }
}
