package veilfit;

/** One holder's partial decryption of one vector, for {@link PublicKey#combine}. */
public final class Partial extends Resource {
    static {
        Native.bind(Partial.class);
    }

    private Partial(long id) {
        super(id);
    }

    /** The index of the share that made it. */
    public native int index();

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}. */
    public static native Partial fromBytes(PublicKey key, byte[] bytes);
}
