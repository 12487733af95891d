package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.Refused;

class TextTest {
    private final Deployment deployment = new Deployment(2);
    private final TextFeatures features = TextFeatures.vocabulary(List.of("Tea", "coffee", "𠮷"));
    private final TextSchema schema = TextSchema.create(List.of("🍵", "café", "吉"), features, 3, 9);

    private byte[] upload(String id, String label, String text) {
        try (Documents documents = Documents.of(features, List.of(text))) {
            return deployment.owner.textUpload(schema, id, documents, List.of(label));
        }
    }

    @Test
    void labelsComeBackFromASavedModel() {
        TextCorpus corpus = TextCorpus.create(KEY, TextSchema.fromBytes(schema.toBytes()));
        corpus.add(deployment.roster, upload("1", "🍵", "tea TEA"));
        corpus.add(deployment.roster, upload("2", "café", "coffee, coffee"));
        corpus.add(deployment.roster, upload("3", "吉", "𠮷田 𠮷"));
        LocalNetwork network = deployment.network();
        TextCorpus loaded = TextCorpus.fromBytes(KEY, corpus.toBytes());
        TextModel trained = network.run("store", deployment.store.trainText(loaded));
        TextModel model = TextModel.fromBytes(KEY, trained.toBytes());
        assertEquals(schema, model.schema());

        Documents documents = Documents.of(features, List.of("𠮷", "green\0tea"));
        documents.addCounts(new int[] {0, 1, 1}, new int[] {3, 2, 2});
        byte[] query = deployment.owner.textQuery(schema, documents);
        byte[] answer = network.run("store", deployment.store.classifyText(model, query));
        assertEquals(List.of("吉", "🍵", "café"), deployment.owner.textLabels(schema, query, answer));
        assertArrayEquals(new int[] {1, 2, 0}, deployment.owner.textLabels(query, answer));
        TextSchema other = TextSchema.create(List.of("one", "two"), features, 1, 9);
        refused(InvalidArgument.class, "another schema", () -> deployment.owner.textLabels(other, query, answer));
    }

    @Test
    void aCorpusTakesEachUploadOnce() {
        byte[] first = upload("1", "café", "coffee");
        TextCorpus corpus = TextCorpus.create(KEY, schema);
        TextCorpus other = corpus.copy();
        UploadId id = corpus.add(deployment.roster, first);
        assertEquals(new UploadId(Deployment.OWNER, "1"), id);
        Refused repeat = refused(Refused.class, "used before", () -> corpus.add(deployment.roster, first));
        assertEquals(Optional.of(Deployment.OWNER), repeat.party());
        refused(Refused.class, "both have used", () -> corpus.merge(corpus));

        UploadId second = other.add(deployment.roster, upload("2", "café", "coffee"));
        corpus.merge(other);
        assertEquals(List.of(id, second), corpus.uploads());
        assertEquals(id, corpus.withdraw(first));
        assertEquals(List.of(List.of(second), KEY, schema), List.of(corpus.uploads(), corpus.key(), corpus.schema()));
        corpus.withdrawId(second);
        assertEquals(List.of(), corpus.uploads());
        refused(Refused.class, "no upload", () -> corpus.withdrawId(second));
    }

    @Test
    void stringsCrossAsRealUnicode() {
        assertEquals(List.of("𠮷", "𠮷田", "田", "a", "b"), TextFeatures.tokenise("𠮷田 A\0Ｂ"));
        // 63 of these and 3 more bytes make the longest name, 255 bytes of UTF-8. Modified UTF-8 would take 381.
        PublicIdentity identity = Identity.generate().publicIdentity();
        refused(InvalidArgument.class, "255", () -> deployment.roster.addServer("🙂".repeat(64), Role.NODE, identity));
        deployment.roster.addServer("🙂".repeat(63) + "abc", Role.NODE, identity);
        var lone = refused(InvalidArgument.class, "surrogate", () -> TextFeatures.vocabulary(List.of("a", "b\uD83D")));
        assertEquals(OptionalInt.of(1), lone.index());
    }

    @Test
    void schemasAndDocumentsKnowTheirSizes() {
        assertEquals(List.of("café", "吉", "🍵"), schema.classes());
        assertEquals(List.of(features, 3L, 9L), List.of(schema.features(), schema.maxUploads(), schema.maxCount()));
        assertEquals(1024, TextSchema.create(List.of("a"), TextFeatures.hashed(), 1, 1).maxQueryDocuments());
        assertEquals(TextFeatures.DEFAULT_BUCKETS, TextFeatures.hashed().buckets());
        assertNotEquals(TextFeatures.hashed(3), TextFeatures.counted(3));

        Documents documents = Documents.create(TextFeatures.counted(3));
        documents.addCounts(new int[] {2}, new int[] {Documents.MAX_WORDS});
        documents.addCounts(new int[] {0}, new int[] {1});
        refused(InvalidArgument.class, "negative", () -> documents.addCounts(new int[] {0}, new int[] {-1}));
        refused(InvalidArgument.class, "0 counts", () -> documents.addCounts(new int[] {0}, new int[0]));
        Documents first = documents.copy();
        first.truncate(1);
        assertEquals(List.of(2, 1, 1L << 20), List.of(documents.size(), first.size(), first.words()));
    }
}
