package veilfit;

/**
 * The server of a federation. It relays seeds that it cannot read and adds vectors that are masked. If an organisation
 * drops out, the run ends for everyone with a {@link VeilfitException.PeerGone} that names it.
 */
public final class Aggregator extends Resource {
    static {
        Native.bind(Aggregator.class);
    }

    private Aggregator(long id) {
        super(id);
    }

    /** The server that {@code federation} lists under {@code identity}. */
    public static native Aggregator create(Identity identity, Federation federation);

    /** Serves one {@link Organisation#sum} of {@code size} values in {@code range}, and gives the sum too. */
    public native Task<Plaintexts> sum(Range range, int size);

    /** Serves one {@link Organisation#trainBayes} under this schema, and gives the model too. */
    public native Task<BayesModel> trainBayes(TableSchema schema);
}
