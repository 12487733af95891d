package veilfit;

import java.io.Serializable;
import java.util.List;

/** The store's uploads of text, each kept whole. A change that fails leaves it as it was. */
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

    /**
     * Adds an upload, if an owner on {@code roster} made it for this key and schema under an id not used before, and
     * the roster's rules allow it.
     */
    public native UploadId add(Roster roster, byte[] upload);

    /**
     * Takes an upload out again, given the very bytes that were added. Its owner may since have been revoked, and its
     * id stays used. Models trained before still reflect it.
     */
    public native UploadId withdraw(byte[] upload);

    /** As {@link #withdraw}, by the upload's id. One in a corpus of format 1 can only be withdrawn by its bytes. */
    public void withdrawId(UploadId upload) {
        withdrawId(upload.owner(), upload.id());
    }

    /**
     * Drops the upload that an owner on {@code roster} names in an {@link Owner#withdrawal}. Its id counts as used even
     * if the upload has not come yet.
     */
    public native UploadId applyWithdrawal(Roster roster, byte[] withdrawal);

    /** Adds the uploads and the used ids of a corpus that was gathered elsewhere. An id in both is refused. */
    public native void merge(TextCorpus other);

    /** The uploads, ordered by owner and id. */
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

    /** Loads the saved form of one made under {@code key}, and checks each upload again. */
    public static native TextCorpus fromBytes(PublicKey key, byte[] bytes);

    private native void withdrawId(String owner, String id);

    private native UploadId[] uploadIds();

    private Object writeReplace() {
        return Saved.Kind.TEXT_CORPUS.under(key(), toBytes());
    }
}
