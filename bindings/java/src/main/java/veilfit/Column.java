package veilfit;

import java.util.List;
import java.util.Optional;

/** A named column of numbers or of categories. Any of its cells may be empty. */
public final class Column extends Handle {
    static {
        Native.bind(Column.class);
    }

    /** The most categories in one column. */
    public static final int MAX_CATEGORIES = maxCategories();

    /** A numeric column can always have this many digits, before and after the point together. */
    public static final int MAX_DIGITS = maxDigits();

    private Column(long id) {
        super(id);
    }

    /**
     * A column of numbers, with up to 100 decimals. Counted in steps, its bounds must fit in a {@code long}. A float is
     * rounded to the range's decimals. Text with more decimals is refused, unless {@code rounds} is set.
     */
    public static native Column numeric(String name, Range range, boolean rounds);

    /**
     * A coarse column of at most {@code digits} digits for these numbers, for trying a learner on one's own data. It
     * tells their sign, decimals and order of magnitude, so parties that do not trust each other agree on a range
     * beforehand instead.
     */
    public static Column covering(String name, List<String> numbers, int digits) {
        return covering(name, numbers.toArray(String[]::new), digits);
    }

    /** A column of categories, which keep this order. */
    public static Column categorical(String name, List<String> categories) {
        return categorical(name, categories.toArray(String[]::new));
    }

    /** The name. */
    public native String name();

    /** The range, if the column is numeric. */
    public Optional<Range> range() {
        return Optional.ofNullable(rangeOrNull());
    }

    /** The categories, of which a numeric column has none. */
    public List<String> categories() {
        return List.of(categoryNames());
    }

    /** Whether text with too many decimals is rounded rather than refused. */
    public native boolean rounds();

    /** The same numeric column, but a number outside its range counts as the nearer end of it, in any row. */
    public native Column clipping();

    /** Whether a number outside the range counts as the nearer end of it. */
    public native boolean clips();

    /** The least value: a number in steps, or a category's position. */
    public native long min();

    /** The greatest value: a number in steps, or a category's position. */
    public native long max();

    /** What this text is in this column. Space round it is ignored, and a blank cell is empty. */
    public native Cell parse(String text);

    @Override
    public boolean equals(Object other) {
        return other instanceof Column that && sameAs(that);
    }

    @Override
    public int hashCode() {
        return name().hashCode();
    }

    private static native Column covering(String name, String[] numbers, int digits);

    private static native Column categorical(String name, String[] categories);

    private static native int maxCategories();

    private static native int maxDigits();

    private native Range rangeOrNull();

    private native String[] categoryNames();

    private native boolean sameAs(Column other);
}
