package veilfit;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The public columns and labels of a table. Choose them from what the values could be, never from what they are. */
public final class TableSchema extends Handle implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(TableSchema.class);
    }

    /** The most columns in a table, the label aside. */
    public static final int MAX_COLUMNS = maxColumns();

    /** The most labels in a schema. */
    public static final int MAX_LABELS = maxLabels();

    private TableSchema(long id) {
        super(id);
    }

    /**
     * The labels are sorted by their UTF-8 bytes, and a tie goes to the first. A name is 1 to 1024 bytes, with no space
     * at either end.
     */
    public static TableSchema create(List<Column> columns, Collection<String> labels) {
        return create(columns.toArray(Column[]::new), labels.toArray(String[]::new));
    }

    /** Reads the JSON form. */
    public static native TableSchema fromJson(String json);

    /** The JSON form. */
    public native String toJson();

    /** The columns, in the order of a row's cells. */
    public List<Column> columns() {
        return List.of(columnArray());
    }

    /** The labels, sorted. */
    public List<String> labels() {
        return List.of(labelNames());
    }

    /** A 32-byte hash of the whole schema. Parties with equal digests read rows alike. */
    public native byte[] digest();

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native TableSchema fromBytes(byte[] bytes);

    @Override
    public boolean equals(Object other) {
        return other instanceof TableSchema that && Arrays.equals(digest(), that.digest());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(digest());
    }

    private static native TableSchema create(Column[] columns, String[] labels);

    private static native int maxColumns();

    private static native int maxLabels();

    private native Column[] columnArray();

    private native String[] labelNames();

    private Object writeReplace() {
        return Saved.Kind.TABLE_SCHEMA.of(toBytes());
    }
}
