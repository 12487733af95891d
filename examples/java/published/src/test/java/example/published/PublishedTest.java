package example.published;

import static org.junit.jupiter.api.Assertions.*;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import veilfit.Ciphertexts;
import veilfit.KeyShare;
import veilfit.Plaintexts;
import veilfit.Range;
import veilfit.SecretKey;
import veilfit.VeilfitException;

class PublishedTest {
    private static final long MAX = (1L << 32) - 1;
    private static final long[] VALUES = {-MAX, -7, 0, 1, MAX};

    private final List<BigInteger> seen = new ArrayList<>();
    private final SecretKey secret;
    private final List<KeyShare> shares;
    private final Storage storage;

    PublishedTest() throws IOException {
        secret = SecretKey.fromBytes(Files.readAllBytes(Path.of("../../../tests/fixtures/secret-2048.key")));
        shares = secret.split(2, 2);
        storage = new Storage(shares.get(0), new Centre(shares.get(1), seen::add));
    }

    private Ciphertexts encrypt(long value) {
        return secret.publicKey().encrypt(Plaintexts.of(Range.of(-MAX, MAX), value));
    }

    @Test
    void theAnswersAreRight() {
        for (long x : VALUES) {
            for (long y : VALUES) {
                BigInteger product = secret.decrypt(storage.multiply(encrypt(x), encrypt(y))).toBigIntegers()[0];
                assertEquals(BigInteger.valueOf(x).multiply(BigInteger.valueOf(y)), product);
                assertEquals(Long.compare(x, y), storage.compare(encrypt(x), encrypt(y)));
            }
        }
        for (long x : new long[] {1, 2, 1000, MAX}) {
            assertEquals(Math.log(x), secret.decrypt(storage.ln(encrypt(x))).toDoubles()[0], 2e-8);
        }
    }

    @Test
    void aMaskFromAllOfZnIsRefusedRatherThanWrapped() {
        Plaintexts mask = Plaintexts.of(Range.of(BigInteger.ZERO, secret.publicKey().modulus()), 12345);
        assertThrows(VeilfitException.OutOfRange.class, () -> encrypt(1).times(mask));
    }

    @Test
    void compareGivesAwayTheSignAndTheSize() {
        for (long difference : VALUES) {
            int best = 0;
            // The best of ten estimates is more than two bits off about once in a million.
            for (int run = 0; run < 10; run++) {
                seen.clear();
                storage.compare(encrypt(difference), encrypt(0));
                assertEquals(Long.signum(difference), Leaks.ofComparison(seen).sign());
                best = Math.max(best, Leaks.ofComparison(seen).bits());
            }
            assertEquals(BigInteger.valueOf(difference).abs().bitLength(), best, 2.0);
        }
    }

    @Test
    void lnGivesAwayItsArgument() {
        // Thirty masks have a common factor about once in a billion.
        for (int run = 0; run < 30; run++) {
            storage.ln(encrypt(3_141_592_653L));
        }
        assertEquals(BigInteger.valueOf(3_141_592_653L), Leaks.ofLogarithms(seen));
    }

    @Test
    void theReportHasARowForEachProtocolAndNumberOfRuns() {
        var bytes = new ByteArrayOutputStream();
        Main main = new Main(shares, new PrintStream(bytes));
        main.timeAll(1, 2);
        main.showLeaks(2);
        String report = bytes.toString();
        assertEquals(6, report.lines().filter(line -> line.matches("\\w+ +[12]( +\\d+\\.\\d+){6}")).count(), report);
        assertTrue(report.contains("0: sign  0, about  0 bits") && report.contains("of 2 tries"), report);
    }
}
