package veilfit;

import java.util.List;

/** The whole secret key, which only its maker ever has. */
public final class SecretKey extends Resource {
    static {
        Native.bind(SecretKey.class);
    }

    /** The key size to use unless there is a reason for another. */
    public static final int DEFAULT_BITS = defaultBits();

    private SecretKey(long id) {
        super(id);
    }

    /** A new key of {@link #DEFAULT_BITS} bits. */
    public static SecretKey generate() {
        return generate(DEFAULT_BITS);
    }

    /** A new key of 2048, 3072 or 4096 bits. */
    public static native SecretKey generate(int bits);

    /**
     * A new key that one party keeps whole, such as an {@link Organisation}'s. It needs no safe primes, so it is made
     * far sooner, but it cannot be split.
     */
    public static native SecretKey generateUnsplittable(int bits);

    /** The public key. */
    public native PublicKey publicKey();

    /** Decrypts any vector under this key, those under an owner's key included. */
    public native Plaintexts decrypt(Ciphertexts ciphertexts);

    /** Shares 1 to {@code holders}, at most 64, any {@code threshold} of which decrypt together. */
    public List<KeyShare> split(int threshold, int holders) {
        return List.of(shares(threshold, holders));
    }

    /** As the JSON of python-paillier and javallier. It is secret and not encrypted. */
    public native byte[] toPhe();

    /** From their JSON. */
    public static native SecretKey fromPhe(byte[] json);

    /** The saved form. It is secret and not encrypted. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native SecretKey fromBytes(byte[] bytes);

    private native KeyShare[] shares(int threshold, int holders);

    private static native int defaultBits();
}
