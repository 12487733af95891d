package veilfit;

import java.io.ObjectStreamException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * The numbers from a minimum to a maximum, both included, with a fixed number of decimals.
 *
 * <p>A range is public. Choose it from what the values could be, never from what they are.
 */
public final class Range extends Handle implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(Range.class);
    }

    private Range(long id) {
        super(id);
    }

    /** The whole numbers from {@code min} to {@code max}. */
    public static Range of(long min, long max) {
        return integers(min, max);
    }

    /** The whole numbers from {@code min} to {@code max}. */
    public static Range of(BigInteger min, BigInteger max) {
        return parse(min.toString(), max.toString(), 0);
    }

    /** The numbers from {@code min} to {@code max} that have at most {@code decimals} digits after the point. */
    public static Range of(BigDecimal min, BigDecimal max, int decimals) {
        return parse(min.toString(), max.toString(), decimals);
    }

    /** From bounds in decimal text, such as {@code "-2.5"} and {@code "1e6"}. */
    public static native Range parse(String min, String max, int decimals);

    /** The least value. */
    public BigDecimal min() {
        return new BigDecimal(minText());
    }

    /** The greatest value. */
    public BigDecimal max() {
        return new BigDecimal(maxText());
    }

    /** The number of digits after the point. */
    public native int decimals();

    @Override
    public boolean equals(Object other) {
        return other instanceof Range that && sameAs(that);
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return minText() + " to " + maxText();
    }

    private static native Range integers(long min, long max);

    private native String minText();

    private native String maxText();

    private native boolean sameAs(Range other);

    private record Bounds(String min, String max, int decimals) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            try {
                return parse(min, max, decimals);
            } catch (VeilfitException cause) {
                throw Saved.invalid(cause);
            }
        }
    }

    private Object writeReplace() {
        return new Bounds(minText(), maxText(), decimals());
    }
}
