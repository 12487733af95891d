package veilfit;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Numbers in the clear that all lie in a declared {@link Range}.
 *
 * <p>A value outside the range, or with more decimals than it has, is {@link VeilfitException.OutOfRange}, whose
 * {@link VeilfitException#index} says which.
 */
public final class Plaintexts extends Resource {
    static {
        Native.bind(Plaintexts.class);
    }

    /** The most values that one vector may hold. */
    public static final int MAX_VALUES = maxValues();

    private Plaintexts(long id) {
        super(id);
    }

    /** From whole numbers. */
    public static native Plaintexts of(Range range, long... values);

    /** From whole numbers of any length. */
    public static Plaintexts of(Range range, BigInteger... values) {
        return parse(range, texts(values));
    }

    /** From exact decimals. Nothing is rounded. */
    public static Plaintexts of(Range range, BigDecimal... values) {
        return parse(range, texts(values));
    }

    /** From floats, each rounded to the range's decimals. NaN and the infinities are refused. */
    public static native Plaintexts ofDoubles(Range range, double... values);

    /** From decimal text of any length, such as {@code "-12.5"} or {@code "3e-2"}. */
    public static native Plaintexts parse(Range range, String... values);

    /**
     * From big-endian two's-complement integers of {@code width} bytes each, counted in the range's steps: with two
     * decimals, 150 means 1.50.
     */
    public static native Plaintexts ofSteps(Range range, byte[] bytes, int width);

    /** The number of values. */
    public native int size();

    /** The declared range. */
    public native Range range();

    /** The values, if each is a whole number that fits. */
    public native long[] toLongs();

    /** The values, if each is a whole number. */
    public BigInteger[] toBigIntegers() {
        BigDecimal[] values = toBigDecimals();
        BigInteger[] whole = new BigInteger[values.length];
        for (int index = 0; index < values.length; index++) {
            try {
                whole[index] = values[index].toBigIntegerExact();
            } catch (ArithmeticException _) {
                throw new VeilfitException.OutOfRange("the number is not a whole number", null, index);
            }
        }
        return whole;
    }

    /** The exact values, with the range's decimals as their scale. */
    public BigDecimal[] toBigDecimals() {
        int width = stepWidth();
        int scale = range().decimals();
        byte[] steps = toSteps(width);
        BigDecimal[] values = new BigDecimal[steps.length / width];
        Arrays.setAll(values, index -> new BigDecimal(new BigInteger(steps, index * width, width), scale));
        Arrays.fill(steps, (byte) 0);
        return values;
    }

    /** The nearest floats. A value too large for one is an error. */
    public native double[] toDoubles();

    /** Exact decimal text, with as many decimals as the range has. */
    public native String[] toStrings();

    /** A width for {@link #toSteps} that fits every value of the range. */
    public native int stepWidth();

    /** The form that {@link #ofSteps} reads. A value too large for the width is an error. */
    public native byte[] toSteps(int width);

    /** The saved form. It is secret and not encrypted. */
    public native byte[] toBytes();

    /** Loads the saved form. */
    public static native Plaintexts fromBytes(byte[] bytes);

    private static String[] texts(Number[] values) {
        return Arrays.stream(values).map(Number::toString).toArray(String[]::new);
    }

    private static native int maxValues();
}
