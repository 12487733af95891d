package veilfit;

/** A trained text classifier, encrypted under the shared key. */
public final class TextModel extends Resource {
    static {
        Native.bind(TextModel.class);
    }

    private TextModel(long id) {
        super(id);
    }

    /** The schema. */
    public native TextSchema schema();

    /** The saved form. It is still encrypted. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}. */
    public static native TextModel fromBytes(PublicKey key, byte[] bytes);
}
