package veilfit;

import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Function;

/**
 * What Java serialisation writes in place of a handle: its saved form, and its key's if it needs one. Reading it
 * back makes every check that {@code fromBytes} makes.
 */
record Saved(Kind kind, byte[] key, byte[] bytes) implements Serializable {
    enum Kind {
        PUBLIC_KEY(saved -> load(saved.bytes).copy()),
        OWNER_PUBLIC_KEY(saved -> OwnerPublicKey.fromBytes(saved.bytes)),
        CIPHERTEXTS(saved -> Ciphertexts.fromBytes(load(saved.key), saved.bytes)),
        PUBLIC_IDENTITY(saved -> PublicIdentity.fromBytes(saved.bytes)),
        FEDERATION(saved -> Federation.fromBytes(saved.bytes)),
        BAYES_MODEL(saved -> BayesModel.fromJson(new String(saved.bytes, StandardCharsets.UTF_8))),
        ROSTER(saved -> Roster.fromBytes(saved.bytes)),
        BASKET_SCHEMA(saved -> BasketSchema.fromBytes(saved.bytes)),
        TABLE_SCHEMA(saved -> TableSchema.fromBytes(saved.bytes)),
        TEXT_SCHEMA(saved -> TextSchema.fromBytes(saved.bytes)),
        TEXT_CORPUS(saved -> TextCorpus.fromBytes(load(saved.key), saved.bytes));

        private final Function<Saved, Object> loader;

        Kind(Function<Saved, Object> loader) {
            this.loader = loader;
        }

        Saved of(byte[] bytes) {
            return new Saved(this, null, bytes);
        }

        /** Closes {@code key}. */
        Saved under(PublicKey key, byte[] bytes) {
            try (key) {
                return new Saved(this, key.toBytes(), bytes);
            }
        }
    }

    private record LoadedKey(byte[] bytes, PublicKey key) {}

    /** Checking a key and building its tables takes milliseconds, and a stream seldom has more than one. */
    private static volatile LoadedKey last;

    private static PublicKey load(byte[] bytes) {
        LoadedKey loaded = last;
        if (loaded == null || !Arrays.equals(loaded.bytes, bytes)) {
            loaded = new LoadedKey(bytes.clone(), PublicKey.fromBytes(bytes));
            last = loaded;
        }
        return loaded.key;
    }

    private Object readResolve() throws ObjectStreamException {
        try {
            return kind.loader.apply(this);
        } catch (VeilfitException cause) {
            throw invalid(cause);
        }
    }

    static InvalidObjectException invalid(VeilfitException cause) {
        var invalid = new InvalidObjectException(cause.getMessage());
        invalid.initCause(cause);
        return invalid;
    }
}
