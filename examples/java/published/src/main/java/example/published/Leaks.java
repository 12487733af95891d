package example.published;

import java.math.BigInteger;
import java.util.List;

/** What a centre that follows the published protocols can work out from the numbers it has seen. */
final class Leaks {
    private Leaks() {}

    /**
     * @param sign exactly that of x - y
     * @param bits the length of |x - y|, within 3 in at least 7 runs of 8
     */
    record Difference(int sign, int bits) {}

    /** From one comparison: e - l is r(x - y), and the length of r is nearly always known. */
    static Difference ofComparison(List<BigInteger> seen) {
        BigInteger scaled = seen.get(0).subtract(seen.get(1));
        return new Difference(scaled.signum(), Math.max(0, scaled.abs().bitLength() - Storage.MASK_BITS));
    }

    /** From logarithms of one x: each shows a multiple of it, and three masks are coprime 83 times in 100. */
    static BigInteger ofLogarithms(List<BigInteger> seen) {
        return seen.stream().reduce(BigInteger.ZERO, BigInteger::gcd);
    }
}
