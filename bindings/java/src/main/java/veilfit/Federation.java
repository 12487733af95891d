package veilfit;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * The server and the organisations of a secure sum, with their identities and keys.
 *
 * <p>A name is 1 to 255 bytes of UTF-8 without control characters. No name, identity or key may appear twice. A party
 * keeps the federation as it was when given, whatever happens to this object later.
 */
public final class Federation extends Resource implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(Federation.class);
    }

    private Federation(long id) {
        super(id);
    }

    /** A federation with this server and no organisations yet. */
    public static native Federation create(String server, PublicIdentity identity);

    /** Adds an organisation, up to 1000. A run needs three or more. The order of adding makes no difference. */
    public native void add(String name, PublicIdentity identity, PublicKey key);

    /** The server's name. */
    public native String server();

    /** The organisations' names, sorted by their UTF-8 bytes. */
    public List<String> organisations() {
        return List.of(organisationNames());
    }

    /** The identity of the server or of an organisation. */
    public native PublicIdentity identityOf(String name);

    /** An organisation's key. */
    public native PublicKey keyOf(String name);

    /** The saved form. It is not signed, so it must reach each party by a trusted route. */
    public native byte[] toBytes();

    /** Loads the saved form, and checks every key in it. */
    public static native Federation fromBytes(byte[] bytes);

    private native String[] organisationNames();

    @Override
    public boolean equals(Object other) {
        return other instanceof Federation that && Arrays.equals(toBytes(), that.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    private Object writeReplace() {
        return Saved.Kind.FEDERATION.of(toBytes());
    }
}
