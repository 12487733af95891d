package veilfit;

import java.io.Serializable;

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

    private native boolean sameAs(OwnerPublicKey other);

    /** Whether both are one key, even if only one has the proof that its owner knows the secret. */
    @Override
    public boolean equals(Object other) {
        return other instanceof OwnerPublicKey that && sameAs(that);
    }

    @Override
    public native int hashCode();

    private Object writeReplace() {
        return Saved.Kind.OWNER_PUBLIC_KEY.of(toBytes());
    }
}
