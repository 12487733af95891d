package veilfit;

import java.io.Serializable;
import java.util.Arrays;

/** What others need to encrypt for one owner. A quorum of share holders can still decrypt. */
public final class OwnerPublicKey extends Resource implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(OwnerPublicKey.class);
    }

    private OwnerPublicKey(long id) {
        super(id);
    }

    /** The shared key that this one lives under. */
    public native PublicKey key();

    /** As {@link PublicKey#encrypt}, in a form that this owner can also decrypt alone. */
    public native Ciphertexts encrypt(Plaintexts values);

    /** As {@link PublicKey#encryptPacked}, in a form that this owner can also decrypt alone. */
    public native Ciphertexts encryptPacked(Plaintexts values, Range room);

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native OwnerPublicKey fromBytes(byte[] bytes);

    @Override
    public boolean equals(Object other) {
        return other instanceof OwnerPublicKey that && Arrays.equals(toBytes(), that.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    private Object writeReplace() {
        return Saved.Kind.OWNER_PUBLIC_KEY.of(toBytes());
    }
}
