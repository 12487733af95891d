package veilfit;

import java.io.Serializable;
import java.util.List;

/**
 * The names, roles and identities of the parties under one key, and the rules that they work by.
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

    /** One entry of a roster. */
    public record Party(String name, Role role, PublicIdentity identity) {
        /** Called by the native library. */
        private Party(String name, int role, PublicIdentity identity) {
            this(name, Role.values()[role], identity);
        }
    }

    /** An empty roster for {@code key}, with no name and the default rules. */
    public static native Roster create(PublicKey key);

    /** What the parties call their purpose. It is empty until it is set. */
    public native String name();

    /**
     * Sets the name, at most 255 bytes. Uploads, queries, withdrawals and encrypted results are good for rosters of one
     * name only, so give each purpose under a key its own.
     */
    public native void setName(String name);

    /** The rules, as a JSON object with every one spelled out. */
    public native String rules();

    /**
     * Replaces the rules with those of a JSON object, such as <code>{"max_runs": 10}</code>. A rule that is left out
     * has its default, and an unknown one is refused. An upload keeps those that it was made under.
     */
    public native void setRules(String json);

    /** Rules that forbid nothing, as JSON, for a trial in which one party holds all the data anyway. */
    public static native String unrestrictedRules();

    /** Adds the store, a lead or a node, up to 64 in all. The store tries the leads in this order. */
    public void addServer(String name, Role role, PublicIdentity identity) {
        addServer(name, role.ordinal(), identity);
    }

    /** Adds an owner, up to 1,000,000 in all, with the key that its results are encrypted under. */
    public native void addOwner(String name, PublicIdentity identity, OwnerPublicKey key);

    /** Takes an owner off the roster. Runs then leave its uploads out. */
    public native void revokeOwner(String name);

    /** The servers in the order of adding, then the owners by name. */
    public List<Party> parties() {
        return List.of(partyArray());
    }

    /** A short text that differs if anything does: the key, the name, a rule, or any party's role or keys. */
    public native String fingerprint();

    /** A listing for people, as JSON: the name, fingerprint, key id and rules, and each party with its fingerprint. */
    public native String toJson();

    /** An equal roster, which changes apart from this one. */
    public native Roster copy();

    /**
     * The saved form. It is not signed, so it must reach each party by a trusted route, or each must compare its
     * {@link #fingerprint} with the others'.
     */
    public native byte[] toBytes();

    /** Loads the saved form. One of format 1 has no name, and the default rules. */
    public static native Roster fromBytes(byte[] bytes);

    private native void addServer(String name, int role, PublicIdentity identity);

    private native Party[] partyArray();

    private native boolean sameAs(Roster other);

    /** Whether the key, name, rules and parties are equal. Their saved forms, and so the fingerprints, may differ. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Roster that && sameAs(that);
    }

    @Override
    public native int hashCode();

    private Object writeReplace() {
        return Saved.Kind.ROSTER.of(toBytes());
    }
}
