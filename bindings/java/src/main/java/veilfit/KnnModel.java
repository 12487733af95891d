package veilfit;

/** A model owner's training set, prepared for any number of {@link KnnClient}s. The tasks that serve them share it. */
public final class KnnModel extends Resource {
    static {
        Native.bind(KnnModel.class);
    }

    /** The model owner's name, as a client's task knows its peer. */
    public static final String OWNER = ownerName();

    /** The most neighbours that vote. */
    public static final int MAX_NEIGHBOURS = maxNeighbours();

    private KnnModel(long id) {
        super(id);
    }

    /**
     * Encrypts labelled rows, of which the {@code k} nearest to a query will vote. It refuses a {@code k} above the
     * number of rows, an empty cell in a numeric column, and a schema whose distances are too wide to be exact.
     */
    public static native KnnModel create(Rows rows, int k);

    /** The schema, which clients need too. */
    public native TableSchema schema();

    /** The number of training rows. */
    public native int rows();

    /** The number of neighbours that vote. */
    public native int k();

    /**
     * The task that answers {@code client}, and nobody else. Calling this is how the owner lets a client in. To shut
     * it out, interrupt the thread in {@link Task#run}, or close a task that you drive yourself. Its peer is
     * {@link KnnClient#NAME}.
     *
     * <p>Each query starts with an {@link Event.Job}. One that fails or is refused is a fault, and the task goes on. It
     * ends only when the client is gone, with {@link VeilfitException.PeerGone}. Any number of these tasks may run at
     * once.
     */
    public native Task<Void> serve(Identity owner, PublicIdentity client);

    /** The saved form, encrypted so that only {@code owner} can load it. */
    public native byte[] toBytes(Identity owner);

    /** Loads the saved form of a model that {@code owner} saved. */
    public static native KnnModel fromBytes(Identity owner, byte[] bytes);

    private static native String ownerName();

    private static native int maxNeighbours();
}
