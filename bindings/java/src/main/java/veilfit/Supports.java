package veilfit;

import java.util.Arrays;
import java.util.List;

/** The frequent itemsets of one run at a recipient, with their supports in the clear. */
public final class Supports extends Resource {
    /**
     * A frequent itemset.
     *
     * @param items its items, sorted
     * @param support the number of baskets that hold them all
     */
    public record Itemset(List<String> items, long support) {}

    /**
     * A basket that holds the antecedent also holds the consequent.
     *
     * @param antecedent a frequent itemset
     * @param consequent another, which shares no item with the first
     * @param support the number of baskets that hold both
     * @param confidence that, over the antecedent's support
     * @param lift the confidence, over the part of all baskets that hold the consequent
     */
    public record Rule(Itemset antecedent, Itemset consequent, long support, double confidence, double lift) {}

    private record PlacedItemset(int[] items, long support) {}

    private record PlacedRule(int antecedent, int consequent, long support, double confidence, double lift) {}

    static {
        Native.bind(Supports.class);
    }

    private Supports(long id) {
        super(id);
    }

    /** The number of baskets that were mined. */
    public native int baskets();

    /** The itemsets, ordered by size and then by items. */
    public List<Itemset> itemsets() {
        List<String> items = schema().items();
        return Arrays.stream(placedItemsets())
                .map(itemset -> new Itemset(BasketSchema.names(items, itemset.items), itemset.support))
                .toList();
    }

    /**
     * Every rule that splits a frequent itemset in two and has at least this confidence, from 0 to 1. The most
     * confident come first, and ties go by lift. More than 4,194,304 are an error.
     */
    public List<Rule> rules(double minConfidence) {
        List<Itemset> sets = itemsets();
        return Arrays.stream(placedRules(minConfidence))
                .map(it -> new Rule(
                        sets.get(it.antecedent), sets.get(it.consequent), it.support, it.confidence, it.lift))
                .toList();
    }

    /** The schema. */
    public native BasketSchema schema();

    private native PlacedItemset[] placedItemsets();

    private native PlacedRule[] placedRules(double minConfidence);
}
