package veilfit;

/** A second secret under the shared key, which opens one owner's ciphertexts only. */
public final class OwnerSecretKey extends Resource {
    static {
        Native.bind(OwnerSecretKey.class);
    }

    private OwnerSecretKey(long id) {
        super(id);
    }

    /** A new owner key under {@code key}. The dealer has no part in it. */
    public static native OwnerSecretKey generate(PublicKey key);

    /** The public half. */
    public native OwnerPublicKey publicKey();

    /** Decrypts a vector under this owner's key. */
    public native Plaintexts decrypt(Ciphertexts ciphertexts);

    /** The saved form. It is secret and not encrypted. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native OwnerSecretKey fromBytes(byte[] bytes);
}
