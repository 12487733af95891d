package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.KeyMismatch;
import veilfit.VeilfitException.Refused;

/** Under the default rules, with a budget of one run and one row for each asker. */
class RulesTest {
    private final Deployment deployment = new Deployment("{\"max_runs\": 1, \"max_queries\": 1}", 2);
    private final Roster roster = deployment.roster;
    private final Store store = deployment.store;
    private final Node lead = deployment.nodes.get("lead");
    private final LocalNetwork network = deployment.network();
    private final TextSchema schema = TextSchema.create(List.of("a"), TextFeatures.hashed(4), 9, 9);
    private final Documents document = Documents.of(schema.features(), List.of("word"));
    private final TextCorpus corpus = TextCorpus.create(KEY, schema);

    RulesTest() {
        lead.setJournal(Journal.create(KEY));
        upload(deployment.owner, "1");
        upload(deployment.bob, "1");
    }

    private UploadId upload(Owner owner, String id) {
        return corpus.add(roster, owner.textUpload(schema, id, document, List.of("a")));
    }

    private TextModel train() {
        return network.run("store", store.trainText(corpus));
    }

    /** Its reason for a server and a job is null to let the job run. */
    private TextModel trainReviewedBy(BinaryOperator<String> reason) {
        return network.run("store", store.trainText(corpus), new LocalNetwork.Observer() {
            @Override
            public Optional<String> review(String server, String description) {
                return Optional.ofNullable(reason.apply(server, description));
            }
        });
    }

    @Test
    void aRefusalNamesItsRule() {
        Ciphertexts x = encrypt(1);
        refused(Refused.class, "the rule jobs on the roster of store", () -> store.compareOpenly(x, x));
        corpus.withdrawId(new UploadId("bob", "1"));
        TextModel own = train();
        refused(Refused.class, "the rule min_owners", () -> store.classifyText(own, query(deployment.bob)));

        Roster looser = roster.copy();
        looser.setRules(Roster.unrestrictedRules());
        store.setRoster(looser);
        Task<int[]> open = store.compareOpenly(x, x);
        refused(Refused.class, "the rule jobs on the roster of lead", () -> network.run("store", open));
    }

    @Test
    void aJobThatTheHostRefusesSpendsNoBudget() {
        refused(Refused.class, "not today 🙂", () -> trainReviewedBy((_, _) -> "not today 🙂"));
        refused(ArithmeticException.class, "mine", () -> trainReviewedBy((_, _) -> {
            throw new ArithmeticException("mine");
        }));

        List<String> seen = new ArrayList<>();
        BinaryOperator<String> log = (server, description) -> {
            seen.add(server + " " + description);
            return null;
        };
        trainReviewedBy(log);
        refused(Refused.class, "max_runs", () -> trainReviewedBy(log));
        assertEquals(List.of(false, true), seen.stream().map(job -> job.contains("\"refused\"")).toList());
        String first = seen.getFirst();
        assertTrue(first.startsWith("lead {") && first.contains("train_text") && first.contains("\"bob\""), first);
    }

    @Test
    void aBudgetNeedsAHostThatKeepsTheJournal() {
        Deployment forgetful = new Deployment("{\"max_runs\": 1}", 2);
        TextCorpus own = TextCorpus.create(KEY, schema);
        own.add(forgetful.roster, forgetful.bob.textUpload(schema, "1", document, List.of("a")));
        refused(Refused.class, "would forget", () -> forgetful.network().run("store", forgetful.store.trainText(own)));
    }

    @Test
    void aTaskRefusesOnlyAfterAJobEvent() {
        try (Task<TextModel> task = store.trainText(corpus)) {
            refused(InvalidArgument.class, "only after its event", () -> task.refuse("no"));
        }
    }

    @Test
    void aSavedJournalKeepsWithdrawalsAndBudgets() {
        UploadId regretted = upload(deployment.bob, "2");
        byte[] withdrawal = deployment.bob.withdrawal("2");
        assertEquals(regretted, lead.journal().withdraw(roster, withdrawal));
        reloadJournal();
        assertEquals(Optional.of("bob"), refused(Refused.class, "withdrawn", this::train).party());

        assertEquals(regretted, corpus.applyWithdrawal(roster, withdrawal));
        TextModel model = train();
        network.run("store", store.classifyText(model, query(deployment.bob)));
        reloadJournal();
        refused(Refused.class, "the rule max_runs", this::train);
        Task<byte[]> second = store.classifyText(model, query(deployment.bob));
        refused(Refused.class, "the rule max_queries", () -> network.run("store", second));
        String listing = lead.journal().toJson();
        assertTrue(listing.contains("train_text") && listing.contains("\"bob\": 1"), listing);

        // It is the journal that remembers, and nothing else in the node.
        lead.setJournal(Journal.create(KEY));
        train();
        refused(KeyMismatch.class, "journal", () -> lead.setJournal(Journal.create(fixture(3072).publicKey())));
    }

    @Test
    void theStoreSeesWhoAsks() {
        assertEquals(Deployment.OWNER, store.asker(query(deployment.owner)));
        assertEquals("bob", store.asker(query(deployment.bob)));
        roster.revokeOwner("bob");
        store.setRoster(roster);
        refused(Refused.class, "bob", () -> store.asker(query(deployment.bob)));
    }

    private byte[] query(Owner asker) {
        return asker.textQuery(schema, document);
    }

    private void reloadJournal() {
        try (Journal old = lead.journal(); Journal loaded = Journal.fromBytes(KEY, old.toBytes())) {
            lead.setJournal(loaded);
        }
    }
}
