package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.OptionalInt;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.OutOfRange;

class NumbersTest {
    private static Plaintexts roundTrip(Plaintexts values) {
        return Plaintexts.fromBytes(SECRET.decrypt(KEY.encrypt(values)).toBytes());
    }

    @Test
    void theExtremesOfEachTypeComeBack() {
        long[] longs = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE};
        assertArrayEquals(longs, roundTrip(Plaintexts.of(Range.of(Long.MIN_VALUE, Long.MAX_VALUE), longs)).toLongs());

        BigInteger huge = BigInteger.TWO.pow(2000);
        BigInteger[] integers = {BigInteger.ZERO, huge.negate(), huge, BigInteger.valueOf(128)};
        Plaintexts wide = roundTrip(Plaintexts.of(Range.of(huge.negate(), huge), integers));
        assertArrayEquals(integers, wide.toBigIntegers());
        assertEquals(OptionalInt.of(1), refused(OutOfRange.class, "64 bits", wide::toLongs).index());
        refused(OutOfRange.class, "too large for a float", wide::toDoubles);
    }

    @Test
    void decimalsAreExact() {
        Range range = Range.of(new BigDecimal("-1E+3"), new BigDecimal("1000.0"), 2);
        assertEquals(Range.parse("-1000", "1e3", 2), range);
        assertNotEquals(Range.of(-1000, 1000), range);
        assertEquals(new BigDecimal("-1000.00"), range.min());
        assertEquals(new BigDecimal("1000.00"), range.max());

        Plaintexts values = roundTrip(Plaintexts.of(range, new BigDecimal("1E+2"), new BigDecimal("-0.0500")));
        assertArrayEquals(new BigDecimal[] {new BigDecimal("100.00"), new BigDecimal("-0.05")}, values.toBigDecimals());
        assertArrayEquals(new String[] {"100.00", "-0.05"}, values.toStrings());
        assertArrayEquals(new byte[] {0x27, 0x10, -1, -5}, values.toSteps(2));
        assertArrayEquals(new double[] {100, -0.05}, Plaintexts.ofSteps(range, values.toSteps(2), 2).toDoubles());
        assertEquals(OptionalInt.of(1), refused(OutOfRange.class, "whole", values::toBigIntegers).index());
        assertArrayEquals(new String[] {"7.00"}, Plaintexts.of(range, BigInteger.valueOf(7)).toStrings());

        refused(OutOfRange.class, "more than 2 decimals", () -> Plaintexts.of(range, new BigDecimal("0.001")));
        refused(OutOfRange.class, "digits", () -> Plaintexts.of(range, new BigDecimal("1E+999999999")));
    }

    @Test
    void floatsAreRoundedOrRefused() {
        Range range = Range.parse("-1", "1", 1);
        assertArrayEquals(new double[] {0, 0, 0.3}, Plaintexts.ofDoubles(range, 0.0, -0.0, 0.1 + 0.2).toDoubles());
        for (double bad : new double[] {Double.NaN, Double.NEGATIVE_INFINITY}) {
            var error = assertThrows(InvalidArgument.class, () -> Plaintexts.ofDoubles(range, 0, bad));
            assertEquals(OptionalInt.of(1), error.index());
        }
    }

    @Test
    void arithmeticKeepsSignsAndScales() {
        assertArrayEquals(longs(-36), decrypt(encrypt(14).add(encrypt(-50))));
        assertArrayEquals(longs(64), decrypt(encrypt(14).subtract(encrypt(-50))));
        assertArrayEquals(longs(42, -3), decrypt(encrypt(-6, 1).times(plain(-7, -3))));
        assertArrayEquals(longs(-6), decrypt(encrypt(1, 2, 3).sum().negate().refresh()));
        Ciphertexts sum = KEY.encrypt(Plaintexts.parse(Range.parse("0", "9", 1), "2.5"))
                .add(KEY.encrypt(Plaintexts.parse(Range.parse("0", "1", 3), "0.125")));
        assertArrayEquals(new String[] {"2.625"}, SECRET.decrypt(sum).toStrings());
        assertEquals("0.000 to 10.000", sum.range().toString());
    }

    @Test
    void batchesKeepTheirOrder() {
        for (int size : new int[] {0, 1, 7, 8, 9, 1025}) {
            long[] values = LongStream.range(-500, size - 500).toArray();
            Ciphertexts vector = KEY.encryptPacked(plain(values), Range.of(-2000, 2000));
            assertTrue(vector.isPacked());
            assertEquals(size, vector.size());
            assertArrayEquals(values, decrypt(vector));
            String[] texts = plain(values).toStrings();
            assertArrayEquals(values, Plaintexts.parse(vector.range(), texts).toLongs());
        }
        Ciphertexts tight = KEY.encryptPacked(plain(1), Range.of(-1000, 1000));
        refused(OutOfRange.class, "slots", () -> tight.add(tight));
    }

    @Test
    void badArgumentsAreNamed() {
        refused(NullPointerException.class, "values", () -> KEY.encrypt(null));
        refused(NullPointerException.class, "element", () -> Plaintexts.parse(Range.of(0, 1), "1", null));
        refused(InvalidArgument.class, "decimals is negative", () -> Range.parse("0", "1", -1));
        assertEquals(OptionalInt.of(2), refused(OutOfRange.class, "-1000 to 1000", () -> plain(0, 0, 1001)).index());
        assertEquals(1 << 24, Plaintexts.MAX_VALUES);
    }
}
