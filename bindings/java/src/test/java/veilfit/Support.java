package veilfit;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.function.Executable;

/** Keys made once, and shorthand. */
final class Support {
    static final SecretKey SECRET = fixture(2048);
    static final PublicKey KEY = SECRET.publicKey();

    private Support() {}

    static SecretKey fixture(int bits) {
        return SecretKey.fromBytes(fixture("secret-" + bits + ".key"));
    }

    static byte[] fixture(String name) {
        try {
            return Files.readAllBytes(Path.of("../../tests/fixtures", name));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** Values from -1000 to 1000. */
    static Plaintexts plain(long... values) {
        return Plaintexts.of(Range.of(-1000, 1000), values);
    }

    static Ciphertexts encrypt(long... values) {
        return KEY.encrypt(plain(values));
    }

    static long[] decrypt(Ciphertexts vector) {
        return SECRET.decrypt(vector).toLongs();
    }

    static long[] longs(long... values) {
        return values;
    }

    static <E extends Throwable> E refused(Class<E> type, String cause, Executable call) {
        E error = assertThrows(type, call);
        assertTrue(error.getMessage().contains(cause), error.getMessage());
        return error;
    }

    /** The test's time limit ends the wait. */
    static void collectUntil(BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            System.gc();
            Thread.sleep(10);
        }
    }
}
