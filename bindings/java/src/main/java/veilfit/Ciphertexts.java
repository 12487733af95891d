package veilfit;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;

/**
 * A vector of encrypted numbers, which never changes. Its length and range are public.
 *
 * <p>Each operation derives its result's range, and throws {@link VeilfitException.OutOfRange} if that would not fit.
 * A result is refreshed when it is first saved, exported or partially decrypted, so nobody who sees it can tell how
 * it was computed.
 */
public final class Ciphertexts extends Resource implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(Ciphertexts.class);
    }

    private Ciphertexts(long id) {
        super(id);
    }

    /** The number of values. */
    public native int size();

    /** The range that every value lies in. */
    public native Range range();

    /** The shared key. */
    public native PublicKey key();

    /** The owner who can decrypt this vector alone, if there is one. */
    public Optional<OwnerPublicKey> owner() {
        return Optional.ofNullable(ownerOrNull());
    }

    /** Whether the values sit in slots. */
    public native boolean isPacked();

    /**
     * Element by element. The result has the larger number of decimals, and stays under an owner's key only if both
     * vectors are under it.
     */
    public native Ciphertexts add(Ciphertexts other);

    /** As {@link #add}, with {@code other} negated. */
    public native Ciphertexts subtract(Ciphertexts other);

    /** The negative of each value. */
    public native Ciphertexts negate();

    /**
     * Each value times its own factor, or all times a single one. The factors stay secret but for their range, which
     * decides the result's. Decimals add up. A packed vector takes a single factor only.
     */
    public native Ciphertexts times(Plaintexts factors);

    /** A vector of one value, the sum of all. Not for packed vectors. */
    public native Ciphertexts sum();

    /** The same values under fresh randomness. */
    public native Ciphertexts refresh();

    /** The values as ordinary Paillier ciphertexts, for another library. Not for packed vectors. */
    public BigInteger[] toPaillier() {
        byte[] bytes = exportBytes();
        BigInteger[] ciphertexts = new BigInteger[size()];
        int width = bytes.length / Math.max(1, ciphertexts.length);
        Arrays.setAll(ciphertexts, index -> new BigInteger(1, bytes, index * width, width));
        return ciphertexts;
    }

    /** From ciphertexts that any Paillier library made under this modulus. The caller vouches for the range. */
    public static Ciphertexts fromPaillier(PublicKey key, Range range, BigInteger... ciphertexts) {
        int width = key.bits() / 4;
        if (ciphertexts.length > Integer.MAX_VALUE / width) {
            throw new VeilfitException.OutOfRange("the ciphertexts take more than 2 GiB", null, -1);
        }
        byte[] bytes = new byte[ciphertexts.length * width];
        for (int index = 0; index < ciphertexts.length; index++) {
            if (ciphertexts[index].signum() < 0 || ciphertexts[index].bitLength() > 8 * width) {
                throw new VeilfitException.Format("a ciphertext is negative or not below N²", null, index);
            }
            byte[] signed = ciphertexts[index].toByteArray();
            int length = Math.min(signed.length, width);
            System.arraycopy(signed, signed.length - length, bytes, (index + 1) * width - length, length);
        }
        return importBytes(key, range, bytes);
    }

    /** As the JSON numbers of python-paillier and javallier, one on each line. Fractions are rounded to 128 bits. */
    public native byte[] toPhe();

    /**
     * From their JSON numbers, one after another. The caller vouches for the key and the range. The vector has as
     * many more decimals than the range as it takes to hold the numbers exactly.
     */
    public static native Ciphertexts fromPhe(PublicKey key, Range range, byte[] json);

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}. */
    public static native Ciphertexts fromBytes(PublicKey key, byte[] bytes);

    @Override
    public native String toString();

    private native OwnerPublicKey ownerOrNull();

    private native byte[] exportBytes();

    private static native Ciphertexts importBytes(PublicKey key, Range range, byte[] bytes);

    private Object writeReplace() {
        return Saved.Kind.CIPHERTEXTS.under(key(), toBytes());
    }
}
