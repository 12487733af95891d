package veilfit;

/** A client's end of its link to the owner of one {@link KnnModel}. It runs one task at a time. */
public final class KnnClient extends Resource {
    static {
        Native.bind(KnnClient.class);
    }

    /** The client's name, as the model owner's task knows its peer. */
    public static final String NAME = name();

    private KnnClient(long id) {
        super(id);
    }

    /** A client that talks to {@code owner} and nobody else, and only if that has a model with this schema. */
    public static native KnnClient create(Identity identity, PublicIdentity owner, TableSchema schema);

    /**
     * Asks for each row's label, as a place in {@link TableSchema#labels}. The task's peer is {@link KnnModel#OWNER},
     * who learns how many rows there are. The first task on a link fetches the encrypted training set.
     */
    public native Task<int[]> classify(Rows queries);

    private static native String name();
}
