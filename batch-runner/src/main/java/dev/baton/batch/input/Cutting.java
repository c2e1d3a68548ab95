package dev.baton.batch.input;

import org.jspecify.annotations.Nullable;

/**
 * How a stream is cut into blocks. A cut falls where a record's end meets the next one's start.
 *
 * @param size the bytes of a block; if negative, minus the number of blocks in a file
 * @param records how many records make a block in place of that, or 0
 * @param multiple a block's records are a multiple of this
 * @param header a regular expression for a start that every block gets
 * @param skipsFirstLine whether a line before that is left out
 */
public record Cutting(
    long size,
    long records,
    int multiple,
    String recordEnd,
    String recordStart,
    @Nullable String header,
    boolean skipsFirstLine) {}
