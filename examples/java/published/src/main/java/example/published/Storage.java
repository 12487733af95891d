package example.published;

import java.math.BigInteger;
import java.security.SecureRandom;
import veilfit.Ciphertexts;
import veilfit.KeyShare;
import veilfit.Plaintexts;
import veilfit.PublicKey;
import veilfit.Range;

/**
 * The paper's cloud storage, which holds share 1 and takes steps 1 and 3 of each protocol on one value.
 *
 * <p>The paper draws masks from all of Z_N, where a product wraps around. These are short. Compare and ln leak even
 * so, as {@link Leaks} shows: do not use them.
 */
final class Storage {
    /** For operands of up to 32 bits: an added mask has 40 bits of margin and more. */
    static final int MASK_BITS = 80;

    private static final Range MASKS = Range.of(BigInteger.ONE, BigInteger.TWO.pow(MASK_BITS));

    private final SecureRandom random = new SecureRandom();
    private final KeyShare share;
    private final PublicKey key;
    private final Centre centre;

    Storage(KeyShare share, Centre centre) {
        this.share = share;
        this.key = share.publicKey();
        this.centre = centre;
    }

    /** CTMA: xy = (x + r)(y + s) - sx - ry - rs. */
    Ciphertexts multiply(Ciphertexts x, Ciphertexts y) {
        // Step 1. The paper's second line has [x] where it means [y].
        Plaintexts r = mask();
        Plaintexts s = mask();
        Ciphertexts encryptedR = key.encrypt(r);
        Ciphertexts h = centre.multiply(show(x.add(encryptedR)), show(y.add(key.encrypt(s))));

        // Step 3.
        return h.subtract(x.times(s)).subtract(y.times(r)).subtract(encryptedR.times(s));
    }

    /** CTCA: r(x - y) + l is above l just if x is above y. Gives 1, 0 or -1. */
    int compare(Ciphertexts x, Ciphertexts y) {
        // Step 1. The centre is to compare with l, so it must be able to open [l] too. Step 3 takes its word.
        Ciphertexts l = key.encrypt(mask());
        return centre.compare(show(x.subtract(y).times(mask()).add(l)), show(l));
    }

    /** CTLA: ln x = ln xr - ln r, for positive x. */
    Ciphertexts ln(Ciphertexts x) {
        // Step 1. The paper also sends [ln r], which the centre does not use.
        Plaintexts r = mask();
        Ciphertexts lnR = key.encrypt(Centre.logarithm(r.toBigIntegers()[0]));
        Ciphertexts l = centre.ln(show(x.times(r)));

        // Step 3.
        return l.subtract(lnR);
    }

    private Plaintexts mask() {
        return Plaintexts.of(MASKS, new BigInteger(MASK_BITS, random).add(BigInteger.ONE));
    }

    private Centre.Shown show(Ciphertexts masked) {
        return new Centre.Shown(masked, share.partial(masked));
    }
}
