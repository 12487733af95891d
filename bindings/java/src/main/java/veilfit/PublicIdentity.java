package veilfit;

import java.io.Serializable;
import java.util.Arrays;

/** The public half of an {@link Identity}. */
public final class PublicIdentity extends Handle implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(PublicIdentity.class);
    }

    private PublicIdentity(long id) {
        super(id);
    }

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native PublicIdentity fromBytes(byte[] bytes);

    @Override
    public boolean equals(Object other) {
        return other instanceof PublicIdentity that && Arrays.equals(toBytes(), that.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    private Object writeReplace() {
        return Saved.Kind.PUBLIC_IDENTITY.of(toBytes());
    }
}
