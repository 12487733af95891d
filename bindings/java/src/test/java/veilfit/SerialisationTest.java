package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class SerialisationTest {
    static byte[] write(Object object) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    static Object read(byte[] bytes) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }

    @Test
    void publicThingsTravel() throws Exception {
        Deployment deployment = new Deployment(2);
        TextSchema schema = TextSchema.create(List.of("a"), TextFeatures.hashed(4), 1, 1);
        List<Object> things = List.of(
                KEY,
                fixture(3072).publicKey(),
                OwnerSecretKey.generate(KEY).publicKey(),
                Identity.generate().publicIdentity(),
                Range.parse("-0.5", "2", 1),
                deployment.roster,
                TableSchema.create(List.of(Column.categorical("c", List.of("x"))), List.of("a")),
                schema);
        Object back = read(write(things));
        assertEquals(things, back);
        assertEquals(things.hashCode(), back.hashCode());

        TextCorpus corpus = TextCorpus.create(KEY, schema);
        Documents documents = Documents.of(schema.features(), List.of("x"));
        corpus.add(deployment.roster, deployment.owner.textUpload(schema, "1", documents, List.of("a")));
        assertArrayEquals(corpus.toBytes(), ((TextCorpus) read(write(corpus))).toBytes());
    }

    @Test
    void ciphertextsCarryTheirKeyWhichNoReaderCanClose() throws Exception {
        byte[] bytes = write(encrypt(20));
        ((PublicKey) read(write(KEY))).close();
        assertArrayEquals(longs(42), decrypt(((Ciphertexts) read(bytes)).add(encrypt(22))));
    }

    @Test
    void damageIsNoticed() throws Exception {
        byte[] bytes = write(encrypt(20));
        bytes[bytes.length / 2] ^= 1;
        refused(InvalidObjectException.class, "checksum", () -> read(bytes));
    }

    @Test
    void secretsDoNotTravelByAccident() {
        KeyShare share = SECRET.split(2, 2).get(0);
        for (Object secret : List.of(SECRET, share, OwnerSecretKey.generate(KEY), Identity.generate(), plain())) {
            assertThrows(NotSerializableException.class, () -> write(secret));
        }
    }
}
