package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import veilfit.VeilfitException.Format;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.KeyMismatch;
import veilfit.VeilfitException.Quorum;

class KeysTest {
    @Test
    void aKeyMixesWithItsCopiesOnly() {
        PublicKey copy = PublicKey.fromBytes(KEY.toBytes());
        assertEquals(KEY, copy);
        assertEquals(2048, copy.modulus().bitLength());
        assertTrue(copy.generator().bitLength() > 2048);
        assertArrayEquals(KEY.id(), copy.id());
        assertArrayEquals(longs(42), decrypt(encrypt(20).add(copy.encrypt(plain(22)))));

        try (SecretKey other = SecretKey.fromBytes(SecretKey.generate(2048).toBytes())) {
            assertEquals(2048, other.publicKey().bits());
            assertNotEquals(KEY, other.publicKey());
            assertThrows(KeyMismatch.class, () -> other.decrypt(encrypt(1)));
        }
        assertEquals(3072, SecretKey.DEFAULT_BITS);
        refused(InvalidArgument.class, "not 1024", () -> SecretKey.generate(1024));
        refused(Format.class, "this is a public key", () -> SecretKey.fromBytes(KEY.toBytes()));
    }

    @Test
    void keysAndNumbersComeBackFromPythonPaillierFiles() {
        Ciphertexts vector = encrypt(42, -7);
        Ciphertexts theirs = Ciphertexts.fromPhe(PublicKey.fromPhe(KEY.toPhe()), vector.range(), vector.toPhe());
        assertArrayEquals(longs(42, -7), SecretKey.fromPhe(SECRET.toPhe()).decrypt(theirs).toLongs());
    }

    @Test
    void anyQuorumDecrypts() {
        List<KeyShare> shares = SECRET.split(3, 5);
        KeyShare last = shares.get(4);
        assertEquals(List.of(5, 3, 5, KEY), List.of(last.index(), last.threshold(), last.holders(), last.publicKey()));
        Ciphertexts vector = encrypt(-7, 9);
        Partial[] partials = shares.stream()
                .map(share -> Partial.fromBytes(KEY, share.partial(vector).toBytes()))
                .toArray(Partial[]::new);
        assertEquals(2, partials[1].index());
        try (Combined combined = KEY.combine(vector, partials[4], partials[0], partials[2])) {
            assertArrayEquals(longs(-7, 9), combined.plaintexts().toLongs());
            assertEquals(List.of(), combined.faulty());
        }
        refused(Quorum.class, "too few", () -> KEY.combine(vector, partials[0], partials[1]));
        refused(Quorum.class, "twice", () -> KEY.combine(vector, partials[0], partials[1], partials[0]));
    }

    @Test
    void anOwnerOpensItsOwnVectors() {
        OwnerSecretKey secret = OwnerSecretKey.generate(KEY);
        OwnerPublicKey owner = OwnerPublicKey.fromBytes(secret.publicKey().toBytes());
        assertEquals(KEY, owner.key());
        Ciphertexts vector = owner.encrypt(plain(5));
        assertEquals(Optional.of(owner), vector.owner());
        assertEquals(Optional.empty(), vector.add(encrypt(1)).owner());
        assertArrayEquals(longs(5), secret.decrypt(vector).toLongs());
        assertArrayEquals(longs(1, 2), secret.decrypt(owner.encryptPacked(plain(1, 2), vector.range())).toLongs());
        assertThrows(KeyMismatch.class, () -> OwnerSecretKey.generate(KEY).decrypt(vector));
    }

    @Test
    void ciphertextsMixWithTextbookPaillier() {
        BigInteger n = KEY.modulus();
        BigInteger square = n.pow(2);
        BigInteger twenty = n.add(BigInteger.ONE).pow(20).multiply(BigInteger.valueOf(12345).modPow(n, square));
        BigInteger[] sums = Arrays.stream(encrypt(22, -21).toPaillier())
                .map(c -> c.multiply(twenty).mod(square))
                .toArray(BigInteger[]::new);
        assertArrayEquals(longs(42, -1), decrypt(Ciphertexts.fromPaillier(KEY, Range.of(-99, 99), sums)));
        assertArrayEquals(longs(0), decrypt(Ciphertexts.fromPaillier(KEY, Range.of(0, 1), BigInteger.ONE)));
        assertEquals(0, encrypt().toPaillier().length);
        for (BigInteger bad : List.of(BigInteger.ZERO, n, square, square.shiftLeft(8), sums[0].negate())) {
            assertThrows(Format.class, () -> Ciphertexts.fromPaillier(KEY, Range.of(0, 1), bad));
        }
    }

    @Test
    void theLibraryDescribesItself() {
        assertEquals(System.getProperty("version"), Veilfit.version());
        assertTrue(Veilfit.kernelName().matches("portable|.*ifma.*"), Veilfit.kernelName());
        Veilfit.setThreads(3);
        assertEquals(3, Veilfit.threads());
        Veilfit.setThreads(0);
        assertTrue(KEY.toString().contains("2048 bits") && encrypt(1, 2).toString().contains("2 values"));
    }
}
