package veilfit;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;

/** The key that every party shares. Two that were loaded from the same bytes are equal, and mix. */
public final class PublicKey extends Resource implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(PublicKey.class);
    }

    private PublicKey(long id) {
        super(id);
    }

    /** The 32-byte fingerprint that everything made under this key carries. */
    public native byte[] id();

    /** The length of N. */
    public native int bits();

    /** N. */
    public BigInteger modulus() {
        return new BigInteger(1, modulusBytes());
    }

    /** g, which randomises ciphertexts. The plaintext's base is always 1 + N. */
    public BigInteger generator() {
        return new BigInteger(1, generatorBytes());
    }

    /** Encrypts each value in a ciphertext of its own. */
    public native Ciphertexts encrypt(Plaintexts values);

    /**
     * Encrypts many values in each ciphertext, in slots as wide as {@code room}: the range that sums and multiples
     * of the vector may reach. A result that could overflow a slot is refused.
     */
    public native Ciphertexts encryptPacked(Plaintexts values, Range room);

    /**
     * Decrypts a vector from enough holders' partial decryptions, in any order. A wrong one never gives a wrong
     * value: it is an error, or is named and passed over if there is one to spare.
     */
    public native Combined combine(Ciphertexts ciphertexts, Partial... partials);

    /** As the JSON of python-paillier and javallier. */
    public native byte[] toPhe();

    /** From their JSON. Such a key has no g, so it encrypts more slowly and can have no owner keys. */
    public static native PublicKey fromPhe(byte[] json);

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native PublicKey fromBytes(byte[] bytes);

    @Override
    public native String toString();

    native PublicKey copy();

    private native byte[] modulusBytes();

    private native byte[] generatorBytes();

    @Override
    public boolean equals(Object other) {
        return other instanceof PublicKey that && Arrays.equals(toBytes(), that.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    private Object writeReplace() {
        return Saved.Kind.PUBLIC_KEY.of(toBytes());
    }
}
