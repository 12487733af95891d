package veilfit;

import java.util.List;

/** The public rule that turns a document into counts. There may be 1 to 1,048,576 buckets. */
public final class TextFeatures extends Handle {
    static {
        Native.bind(TextFeatures.class);
    }

    /** The number of hashed buckets to use unless there is a reason for another. */
    public static final int DEFAULT_BUCKETS = defaultBuckets();

    private TextFeatures(long id) {
        super(id);
    }

    /** As {@link #hashed(int)}, with {@link #DEFAULT_BUCKETS}. */
    public static TextFeatures hashed() {
        return hashed(DEFAULT_BUCKETS);
    }

    /** A token's bucket is its hash, as in scikit-learn's {@code HashingVectorizer}, so no word list is published. */
    public static native TextFeatures hashed(int buckets);

    /**
     * Each of these public words has a bucket, in this order, and other tokens are dropped. Words that are the same
     * after normalising share the first one's bucket. One that is not a token is refused.
     */
    public static TextFeatures vocabulary(List<String> words) {
        return vocabulary(words.toArray(String[]::new));
    }

    /** The host does its own counting, into this many buckets, for {@link Documents#addCounts}. */
    public static native TextFeatures counted(int buckets);

    /**
     * The tokens that a text counts as, after NFKC and lower case: each run of letters, marks, digits and underscores.
     * A run of Han or another unspaced script gives its single characters and adjacent pairs instead.
     */
    public static List<String> tokenise(String text) {
        return List.of(tokens(text));
    }

    /** The number of buckets. */
    public native int buckets();

    @Override
    public boolean equals(Object other) {
        return other instanceof TextFeatures that && sameAs(that);
    }

    @Override
    public int hashCode() {
        return buckets();
    }

    private static native TextFeatures vocabulary(String[] words);

    private static native String[] tokens(String text);

    private static native int defaultBuckets();

    private native boolean sameAs(TextFeatures other);
}
