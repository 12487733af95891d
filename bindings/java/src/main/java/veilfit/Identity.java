package veilfit;

/** A party's secret keys for signing and for opening links. */
public final class Identity extends Resource {
    static {
        Native.bind(Identity.class);
    }

    private Identity(long id) {
        super(id);
    }

    /** A new identity from the system's random generator. */
    public static native Identity generate();

    /** The half that goes on a roster. */
    public native PublicIdentity publicIdentity();

    /** The saved form. It is secret and not encrypted. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native Identity fromBytes(byte[] bytes);
}
