package veilfit;

/** What the store asks of {@link Store#mineItemsets}, which checks it. The lead is told none of it. */
public final class Mining {
    static {
        Native.bind(Mining.class);
    }

    /** The limit on candidates unless another is set. */
    public static final int DEFAULT_MAX_CANDIDATES = defaultMaxCandidates();

    /** The most candidates that one run can take, over all levels. */
    public static final int MAX_CANDIDATES = mostCandidates();

    final long count;
    final double fraction;
    final int maxSize;
    final int maxCandidates;

    private Mining(long count, double fraction, int maxSize, int maxCandidates) {
        this.count = count;
        this.fraction = fraction;
        this.maxSize = maxSize;
        this.maxCandidates = maxCandidates;
    }

    /** An itemset is frequent if it is in at least this many baskets. */
    public static Mining minCount(long count) {
        return new Mining(count, 0, Integer.MAX_VALUE, DEFAULT_MAX_CANDIDATES);
    }

    /** An itemset is frequent if it is in at least this part of all baskets: above 0, and up to 1. */
    public static Mining minFraction(double fraction) {
        return new Mining(0, fraction, Integer.MAX_VALUE, DEFAULT_MAX_CANDIDATES);
    }

    /** The same, for itemsets of at most this many items. */
    public Mining withMaxSize(int items) {
        return new Mining(count, fraction, items, maxCandidates);
    }

    /** The same, failing before a level that would pass this many candidates, at most {@link #MAX_CANDIDATES}. */
    public Mining withMaxCandidates(int limit) {
        return new Mining(count, fraction, maxSize, limit);
    }

    private static native int defaultMaxCandidates();

    private static native int mostCandidates();
}
