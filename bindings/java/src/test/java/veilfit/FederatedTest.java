package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class FederatedTest {
    private static final List<String> NAMES = List.of("ann", "bo", "cy");

    private final Identity hub = Identity.generate();
    private final Federation federation = Federation.create("hub", hub.publicIdentity());
    private final List<Organisation> organisations = new ArrayList<>();
    private final Map<String, BlockingQueue<Transport.Arrival>> inboxes = new HashMap<>();

    FederatedTest() {
        var identities = NAMES.stream().map(_ -> Identity.generate()).toList();
        var keys = NAMES.stream().map(_ -> SecretKey.generateUnsplittable(2048)).toList();
        for (int at = 0; at < NAMES.size(); at++) {
            federation.add(NAMES.get(at), identities.get(at).publicIdentity(), keys.get(at).publicKey());
            inboxes.put(NAMES.get(at), new LinkedBlockingQueue<>());
        }
        inboxes.put("hub", new LinkedBlockingQueue<>());
        for (int at = 0; at < NAMES.size(); at++) {
            organisations.add(Organisation.create(identities.get(at), keys.get(at), federation));
        }
    }

    /** Runs a party's task on a thread of its own. */
    private <T> CompletableFuture<T> start(String name, Task<T> task) {
        Transport transport = new Transport() {
            @Override
            public void send(String peer, byte[] message) {
                inboxes.get(peer).add(new Message(name, message));
            }

            @Override
            public Arrival receive() throws InterruptedException {
                return inboxes.get(name).take();
            }
        };
        var result = new CompletableFuture<T>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                result.complete(task.run(transport));
            } catch (Exception failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }

    @Test
    void aFederationTravelsAndCanBeChecked() throws Exception {
        var loaded = (Federation) SerialisationTest.read(SerialisationTest.write(federation));
        assertEquals(federation, loaded);
        assertEquals("hub", loaded.server());
        assertEquals(NAMES, loaded.organisations());
        assertEquals(hub.publicIdentity(), loaded.identityOf("hub"));
        assertEquals(2048, loaded.keyOf("bo").bits());
        refused(VeilfitException.Refused.class, "not an organisation", () -> Organisation.create(hub, SECRET, loaded));
    }

    @Test
    void everyoneGetsTheSum() {
        Aggregator server = Aggregator.create(hub, federation);
        var sums = new ArrayList<>(List.of(start("hub", server.sum(Range.of(-1000, 1000), 2))));
        for (Organisation own : organisations) {
            sums.add(start(own.name(), own.sum(plain(own.name().length(), -1000))));
        }
        sums.forEach(sum -> assertArrayEquals(longs(7, -3000), sum.join().toLongs()));
    }

    @Test
    void aDropOutIsNamed() {
        inboxes.get("hub").add(new Transport.Gone("bo"));
        var sum = start("hub", Aggregator.create(hub, federation).sum(Range.of(0, 1), 1));
        Throwable cause = assertThrows(CompletionException.class, sum::join).getCause();
        assertEquals("bo is gone", assertInstanceOf(VeilfitException.PeerGone.class, cause).getMessage());
    }

    @Test
    void everyoneGetsTheModel() throws Exception {
        Column sky = Column.categorical("sky", List.of("blue", "grey"));
        var schema = TableSchema.create(List.of(sky), List.of("dry", "wet"));
        var models = new ArrayList<>(List.of(start("hub", Aggregator.create(hub, federation).trainBayes(schema))));
        for (Organisation own : organisations) {
            boolean wet = own.name().equals("cy");
            try (Rows rows = Rows.create(schema); BayesTally tally = BayesTally.create(schema)) {
                rows.add(new String[] {wet ? "grey" : "blue"}, wet ? "wet" : "dry");
                tally.add(rows);
                assertEquals(1, tally.rows());
                models.add(start(own.name(), own.trainBayes(tally)));
            }
        }
        for (var trained : models) {
            var model = (BayesModel) SerialisationTest.read(SerialisationTest.write(trained.join()));
            Rows asked = Rows.create(model.schema());
            asked.add(new String[] {"grey"});
            asked.add(new String[] {"blue"});
            assertEquals(List.of("wet", "dry"), model.predict(asked));
            // Grey is 2 * 1/4 against 1 * 2/3.
            assertArrayEquals(new double[] {3.0 / 7, 4.0 / 7}, model.probabilities(asked)[0], 1e-12);
        }
    }
}
