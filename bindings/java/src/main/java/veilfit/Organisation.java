package veilfit;

/** One organisation of a federation, with its secrets. Its tasks may overlap, and their only peer is the server. */
public final class Organisation extends Resource {
    static {
        Native.bind(Organisation.class);
    }

    private Organisation(long id) {
        super(id);
    }

    /**
     * The organisation that {@code federation} lists under {@code identity} and {@code key}. This is its consent to
     * that roster: it takes part in no run under any other.
     */
    public static native Organisation create(Identity identity, SecretKey key, Federation federation);

    /** Its name in the federation. */
    public native String name();

    /**
     * Adds {@code values} to those of every other organisation, element by element, and gives the exact sum. All must
     * give the same range and size.
     */
    public native Task<Plaintexts> sum(Plaintexts values);

    /**
     * Trains with the other organisations on the rows tallied so far, which may be none. The run starts only if all
     * parties have the tally's schema.
     */
    public native Task<BayesModel> trainBayes(BayesTally tally);
}
