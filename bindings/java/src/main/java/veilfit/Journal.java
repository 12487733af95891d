package veilfit;

/**
 * A lead's record of the runs and queries that it has admitted, and of owners' withdrawals. Budgets and withdrawals
 * last only as long as it does, so give it to {@link Node#setJournal} at each start, and save it at each
 * {@link Event.Job} and after each {@link #withdraw}. It may be used while its node serves.
 */
public final class Journal extends Resource {
    static {
        Native.bind(Journal.class);
    }

    private Journal(long id) {
        super(id);
    }

    /** An empty journal for jobs under {@code key}. */
    public static native Journal create(PublicKey key);

    /**
     * Records an {@link Owner#withdrawal}, if an owner on {@code roster} signed it. From then on every run with that
     * upload is refused. Recording it twice does no harm.
     */
    public native UploadId withdraw(Roster roster, byte[] withdrawal);

    /** A listing for people, as JSON: the runs in order, each asker's rows, and the withdrawals. */
    public native String toJson();

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}. */
    public static native Journal fromBytes(PublicKey key, byte[] bytes);
}
