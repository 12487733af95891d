package veilfit;

import java.util.Arrays;
import java.util.List;

/** The itemsets that a run found frequent, with their supports still encrypted under the shared key. */
public final class FrequentItemsets extends Resource {
    static {
        Native.bind(FrequentItemsets.class);
    }

    private FrequentItemsets(long id) {
        super(id);
    }

    /** Each itemset's sorted items. They are ordered by size, then by items. */
    public List<List<String>> itemsets() {
        List<String> items = schema().items();
        return Arrays.stream(places()).map(places -> BasketSchema.names(items, places)).toList();
    }

    /** How many candidates each level had, which is what the lead learned. */
    public native int[] candidates();

    /** The schema. */
    public native BasketSchema schema();

    /** The saved form. The itemsets in it are not encrypted, and their supports are. */
    public native byte[] toBytes();

    /** Loads the saved form of one made under {@code key}. */
    public static native FrequentItemsets fromBytes(PublicKey key, byte[] bytes);

    private native int[][] places();
}
