package dev.baton.batch.input;

/**
 * How many rows go to one job.
 *
 * @param rows the most; with 0, one is read and none is passed
 * @param repeatsWords whether the word around a placeholder is repeated for each value
 * @param continuesLines whether a line that ends with a blank goes on in the next
 * @param spread among how many jobs the last rows are divided, so that no slot stays empty; 0
 *     unless the number of rows is left to the runner
 */
public record Grouping(int rows, boolean repeatsWords, boolean continuesLines, int spread) {
  public static final Grouping SINGLE = new Grouping(1, false, false, 0);
}
