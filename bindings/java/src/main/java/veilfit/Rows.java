package veilfit;

import java.util.List;

/**
 * Rows to train on, each with a label, or rows to predict, without. They are in the clear.
 *
 * <p>A refused row leaves the batch as it was. The error names the column and the row, never the value.
 */
public final class Rows extends Resource {
    static {
        Native.bind(Rows.class);
    }

    private Rows(long id) {
        super(id);
    }

    /** No rows yet. */
    public static native Rows create(TableSchema schema);

    /** Adds a row of text to train on. A blank cell is empty, and a category that the schema lacks is refused. */
    public native void add(String[] cells, String label);

    /** Adds a row of text to predict. A category that the schema lacks is kept as {@link Cell.Unknown}. */
    public native void add(String[] cells);

    /**
     * Adds a row of floats to train on. NaN is an empty cell, a number is rounded to its column's decimals, and a
     * category is its position from 0.
     */
    public native void add(double[] cells, String label);

    /** Adds a row of floats to predict. A whole number that is no category's position is {@link Cell.Unknown}. */
    public native void add(double[] cells);

    /** Drops the rows after the first {@code size}. */
    public native void truncate(int size);

    /** Drops every row, to take the next batch of a long table. Errors go on counting rows from its start. */
    public native void clear();

    /** The schema that the rows were checked against. */
    public native TableSchema schema();

    /** The number of rows. */
    public native int size();

    /** The cells of one row, counted from 0. */
    public List<Cell> row(int row) {
        return List.of(cells(row));
    }

    /** Each row's label, as a place in {@link TableSchema#labels}. Rows without labels are an error. */
    public native int[] labels();

    /** The same rows, to change apart from these. */
    public native Rows copy();

    private native Cell[] cells(int row);
}
