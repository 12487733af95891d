package example.published;

import java.math.BigInteger;
import java.util.function.Consumer;
import veilfit.Ciphertexts;
import veilfit.Combined;
import veilfit.KeyShare;
import veilfit.Partial;
import veilfit.Plaintexts;
import veilfit.PublicKey;
import veilfit.Range;

/** The paper's computing centre, which holds share 2 and takes step 2 of each protocol. */
final class Centre {
    /** A masked ciphertext, with the storage's partial decryption of it. */
    record Shown(Ciphertexts masked, Partial partial) {}

    private static final BigInteger MAX_PRODUCT = BigInteger.TWO.pow(2 * Storage.MASK_BITS + 2);
    private static final Range PRODUCTS = Range.of(MAX_PRODUCT.negate(), MAX_PRODUCT);
    private static final Range LOGARITHMS = Range.parse("0", "100", 8);

    private final KeyShare share;
    private final PublicKey key;
    private final Consumer<BigInteger> notebook;

    /** {@code notebook} is given every number that the centre sees while it follows the protocols. */
    Centre(KeyShare share, Consumer<BigInteger> notebook) {
        this.share = share;
        this.key = share.publicKey();
        this.notebook = notebook;
    }

    Ciphertexts multiply(Shown x, Shown y) {
        return key.encrypt(Plaintexts.of(PRODUCTS, open(x).multiply(open(y))));
    }

    int compare(Shown e, Shown l) {
        return open(e).compareTo(open(l));
    }

    Ciphertexts ln(Shown x) {
        return key.encrypt(logarithm(open(x)));
    }

    static Plaintexts logarithm(BigInteger value) {
        return Plaintexts.ofDoubles(LOGARITHMS, Math.log(value.doubleValue()));
    }

    private BigInteger open(Shown shown) {
        try (Partial own = share.partial(shown.masked());
                Combined opened = key.combine(shown.masked(), shown.partial(), own)) {
            BigInteger value = opened.plaintexts().toBigIntegers()[0];
            notebook.accept(value);
            return value;
        }
    }
}
