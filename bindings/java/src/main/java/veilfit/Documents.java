package veilfit;

/** Documents to upload or to ask about. Only their counts are kept, in the clear. */
public final class Documents extends Resource {
    static {
        Native.bind(Documents.class);
    }

    /** The most tokens that one document may count. */
    public static final int MAX_WORDS = maxWords();

    private Documents(long id) {
        super(id);
    }

    /** No documents yet. */
    public static native Documents create(TextFeatures features);

    /** These texts, in order. */
    public static Documents of(TextFeatures features, Iterable<String> texts) {
        Documents documents = create(features);
        try {
            texts.forEach(documents::addText);
            return documents;
        } catch (RuntimeException refused) {
            documents.close();
            throw refused;
        }
    }

    /** Adds a document of at most 64 MiB and {@link #MAX_WORDS} tokens. */
    public native void addText(String text);

    /** Adds a document that the host has counted: {@code counts[i]} tokens in {@code buckets[i]}, which may repeat. */
    public void addCounts(int[] buckets, int[] counts) {
        if (buckets.length != counts.length) {
            String message = buckets.length + " buckets have " + counts.length + " counts";
            throw new VeilfitException.InvalidArgument(message, null, -1);
        }
        int[] pairs = new int[2 * buckets.length];
        for (int index = 0; index < buckets.length; index++) {
            if (buckets[index] < 0 || counts[index] < 0) {
                throw new VeilfitException.InvalidArgument("a bucket or a count is negative", null, index);
            }
            pairs[2 * index] = buckets[index];
            pairs[2 * index + 1] = counts[index];
        }
        addPairs(pairs);
    }

    /** Drops the documents after the first {@code size}. */
    public native void truncate(int size);

    /** The number of documents. */
    public native int size();

    /** The tokens counted in all documents. */
    public native long words();

    /** The same documents, to change apart from these. */
    public native Documents copy();

    private native void addPairs(int[] pairs);

    private static native int maxWords();
}
