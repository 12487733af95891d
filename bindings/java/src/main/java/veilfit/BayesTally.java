package veilfit;

/** The sums that naive Bayes needs of one organisation's rows. It does not grow with them. */
public final class BayesTally extends Resource {
    static {
        Native.bind(BayesTally.class);
    }

    private BayesTally(long id) {
        super(id);
    }

    /** No rows yet. */
    public static native BayesTally create(TableSchema schema);

    /** Counts a batch of labelled rows, which the caller may then clear. Empty cells are skipped. */
    public native void add(Rows rows);

    /** The number of rows counted. */
    public native long rows();
}
