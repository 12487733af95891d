package veilfit;

import java.util.List;

/** The store's uploads of rows, each under its owner's key. A change that fails leaves it as it was. */
public final class LogisticCollection extends Resource {
    static {
        Native.bind(LogisticCollection.class);
    }

    private LogisticCollection(long id) {
        super(id);
    }

    /** An empty collection, if logistic regression can train on this schema. */
    public static native LogisticCollection create(PublicKey key, TableSchema schema);

    /**
     * Adds an upload, if an owner on {@code roster} made it for this key and schema under an id not used before, and
     * the roster's rules allow it.
     */
    public native UploadId add(Roster roster, byte[] upload);

    /** Drops an upload, whose id stays used. Earlier models still reflect it. */
    public void withdraw(UploadId upload) {
        withdraw(upload.owner(), upload.id());
    }

    /**
     * Drops the upload that an owner on {@code roster} names in an {@link Owner#withdrawal}. Its id counts as used even
     * if the upload has not come yet.
     */
    public native UploadId applyWithdrawal(Roster roster, byte[] withdrawal);

    /** The uploads, ordered by owner and id. */
    public List<UploadId> uploads() {
        return List.of(uploadIds());
    }

    /** The number of rows in all uploads. */
    public native int rows();

    /** The schema. */
    public native TableSchema schema();

    /** A collection with the same uploads, which changes apart from this one. */
    public native LogisticCollection copy();

    /** The saved form. It has the record of used ids. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}, and checks each upload again. */
    public static native LogisticCollection fromBytes(PublicKey key, byte[] bytes);

    private native void withdraw(String owner, String id);

    private native UploadId[] uploadIds();
}
