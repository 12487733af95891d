package veilfit;

import java.io.Serializable;
import java.util.List;

/** The store's encrypted sum of uploads. A change that fails leaves it as it was. */
public final class TextCorpus extends Resource implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(TextCorpus.class);
    }

    private TextCorpus(long id) {
        super(id);
    }

    /** An empty corpus. */
    public static native TextCorpus create(PublicKey key, TextSchema schema);

    /** Adds an upload, if an owner on {@code roster} signed it for this key and schema under an id not used before. */
    public native UploadId add(Roster roster, byte[] upload);

    /**
     * Takes an upload out again, given the very bytes that were added. Its owner may since have been revoked, and its
     * id stays used. Models trained before still reflect it.
     */
    public native UploadId withdraw(byte[] upload);

    /**
     * Adds the uploads of a corpus that was summed elsewhere. An id that both have used is refused. Signatures were
     * checked when {@code other} took its uploads, so it must come by a trusted route, like any saved corpus.
     */
    public native void merge(TextCorpus other);

    /** The uploads in the sum, ordered by owner and id. */
    public List<UploadId> uploads() {
        return List.of(uploadIds());
    }

    /** The shared key. */
    public native PublicKey key();

    /** The schema. */
    public native TextSchema schema();

    /** A corpus with the same uploads, which changes apart from this one. */
    public native TextCorpus copy();

    /** The saved form. It has the record of used ids. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}. */
    public static native TextCorpus fromBytes(PublicKey key, byte[] bytes);

    private native UploadId[] uploadIds();

    private Object writeReplace() {
        return Saved.Kind.TEXT_CORPUS.under(key(), toBytes());
    }
}
