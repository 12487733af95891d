package veilfit;

import java.io.Serializable;
import java.util.Arrays;

/**
 * The names, roles and identities of the parties under one key.
 *
 * <p>A name is 1 to 255 bytes of UTF-8 without control characters. No name or identity may appear twice. A store, a
 * node or an owner keeps the roster as it was when given, whatever happens to this object later.
 */
public final class Roster extends Resource implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(Roster.class);
    }

    private Roster(long id) {
        super(id);
    }

    /** An empty roster for {@code key}. */
    public static native Roster create(PublicKey key);

    /** Adds the store, a lead or a node, up to 64 in all. The store tries the leads in this order. */
    public void addServer(String name, Role role, PublicIdentity identity) {
        addServer(name, role.ordinal(), identity);
    }

    /** Adds an owner, up to 1,000,000 in all, with the key that its results are encrypted under. */
    public native void addOwner(String name, PublicIdentity identity, OwnerPublicKey key);

    /** Takes an owner off the roster. */
    public native void revokeOwner(String name);

    /** A roster with the same parties, which changes apart from this one. */
    public native Roster copy();

    /** The saved form. It is not signed, so it must reach each party by a trusted route. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native Roster fromBytes(byte[] bytes);

    private native void addServer(String name, int role, PublicIdentity identity);

    @Override
    public boolean equals(Object other) {
        return other instanceof Roster that && Arrays.equals(toBytes(), that.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    private Object writeReplace() {
        return Saved.Kind.ROSTER.of(toBytes());
    }
}
