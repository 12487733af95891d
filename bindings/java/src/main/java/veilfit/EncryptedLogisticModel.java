package veilfit;

/** What training leaves at the store: the model under the shared key, and a copy for each recipient under its own. */
public final class EncryptedLogisticModel extends Resource {
    static {
        Native.bind(EncryptedLogisticModel.class);
    }

    private EncryptedLogisticModel(long id) {
        super(id);
    }

    /** The message for a recipient that the run named, which {@link Owner#logisticModel} opens. */
    public native byte[] delivery(String recipient);

    /** The schema. */
    public native TableSchema schema();

    /** The saved form. It is still encrypted. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}. */
    public static native EncryptedLogisticModel fromBytes(PublicKey key, byte[] bytes);
}
