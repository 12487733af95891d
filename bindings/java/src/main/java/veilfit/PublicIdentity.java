package veilfit;

import java.io.Serializable;

/** The public half of an {@link Identity}. */
public final class PublicIdentity extends Handle implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(PublicIdentity.class);
    }

    private PublicIdentity(long id) {
        super(id);
    }

    /** A short text by which people can tell this identity from any other. */
    public native String fingerprint();

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native PublicIdentity fromBytes(byte[] bytes);

    private native boolean sameAs(PublicIdentity other);

    /** Whether both are of one party, even if one was saved in format 1 and has another fingerprint. */
    @Override
    public boolean equals(Object other) {
        return other instanceof PublicIdentity that && sameAs(that);
    }

    @Override
    public native int hashCode();

    private Object writeReplace() {
        return Saved.Kind.PUBLIC_IDENTITY.of(toBytes());
    }
}
