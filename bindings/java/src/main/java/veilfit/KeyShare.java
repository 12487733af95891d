package veilfit;

/** One holder's share of the key. */
public final class KeyShare extends Resource {
    static {
        Native.bind(KeyShare.class);
    }

    private KeyShare(long id) {
        super(id);
    }

    /** The public key. */
    public native PublicKey publicKey();

    /** Which share this is, from 1. */
    public native int index();

    /** How many holders it takes to decrypt. */
    public native int threshold();

    /** How many shares were dealt. */
    public native int holders();

    /** This holder's part in decrypting a vector. Whoever gathers enough parts reads it. */
    public native Partial partial(Ciphertexts ciphertexts);

    /** The saved form. It is secret and not encrypted. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native KeyShare fromBytes(byte[] bytes);
}
