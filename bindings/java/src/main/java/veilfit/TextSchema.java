package veilfit;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The public classes, features and bounds of a text classifier. */
public final class TextSchema extends Handle implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(TextSchema.class);
    }

    private TextSchema(long id) {
        super(id);
    }

    /**
     * The product of the two bounds may be up to 2<sup>48</sup>. A smaller one makes uploads shorter and training
     * faster.
     *
     * @param classes 1 to 1024 names. They are sorted by their UTF-8 bytes, and a tie goes to the first.
     * @param maxUploads the most uploads that a corpus holds at once
     * @param maxCount the most documents that a class has in one upload, and the most tokens in one of its buckets
     */
    public static TextSchema create(Collection<String> classes, TextFeatures features, long maxUploads, long maxCount) {
        return create(classes.toArray(String[]::new), features, maxUploads, maxCount);
    }

    /** The class names, sorted. */
    public List<String> classes() {
        return List.of(classNames());
    }

    /** How documents become counts. */
    public native TextFeatures features();

    /** The most uploads that a corpus holds at once. */
    public native long maxUploads();

    /** The greatest count in one upload. */
    public native long maxCount();

    /** The most documents in one query: 1,024 with the default buckets. */
    public native int maxQueryDocuments();

    /** The saved form. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native TextSchema fromBytes(byte[] bytes);

    private static native TextSchema create(String[] classes, TextFeatures features, long maxUploads, long maxCount);

    private native String[] classNames();

    @Override
    public boolean equals(Object other) {
        return other instanceof TextSchema that && Arrays.equals(toBytes(), that.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    private Object writeReplace() {
        return Saved.Kind.TEXT_SCHEMA.of(toBytes());
    }
}
