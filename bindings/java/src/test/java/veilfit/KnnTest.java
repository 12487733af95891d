package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.List;
import org.junit.jupiter.api.Test;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.KeyMismatch;
import veilfit.VeilfitException.Link;

class KnnTest {
    private final TableSchema schema = TableSchema.create(
            List.of(Column.numeric("height", Range.parse("0", "3", 2), false)), List.of("tall", "short"));
    private final Identity owner = Identity.generate();
    private final Identity asker = Identity.generate();

    private Rows training() {
        Rows rows = Rows.create(schema);
        for (double height : new double[] {1.5, 1.55, 1.6, 1.9, 2.0}) {
            rows.add(new double[] {height}, height < 1.6 ? "short" : "tall");
        }
        return rows;
    }

    @Test
    void aClientGetsItsLabelsFromASavedModel() {
        byte[] saved = KnnModel.create(training(), 3).toBytes(owner);
        refused(KeyMismatch.class, "another identity", () -> KnnModel.fromBytes(asker, saved));
        try (KnnModel model = KnnModel.fromBytes(owner, saved);
                KnnClient client = KnnClient.create(asker, owner.publicIdentity(), model.schema());
                LocalNetwork network = LocalNetwork.create();
                Rows queries = Rows.create(schema)) {
            assertEquals(List.of(5, 3), List.of(model.rows(), model.k()));
            queries.add(new String[] {"1.6"});
            queries.add(new String[] {"1.8"});
            network.addServer(KnnModel.OWNER, model.serve(owner, asker.publicIdentity()));
            assertArrayEquals(new int[] {0, 1}, network.run(KnnClient.NAME, client.classify(queries)));
        }
    }

    @Test
    void aLargeKAndAClientThatWasNotLetInAreRefused() {
        refused(InvalidArgument.class, "above the number of training rows", () -> KnnModel.create(training(), 6));
        try (KnnModel model = KnnModel.create(training(), 1);
                KnnClient stranger = KnnClient.create(Identity.generate(), owner.publicIdentity(), schema);
                LocalNetwork network = LocalNetwork.create()) {
            network.addServer(KnnModel.OWNER, model.serve(owner, asker.publicIdentity()));
            refused(Link.class, "identities or schemas",
                    () -> network.run(KnnClient.NAME, stranger.classify(training())));
        }
    }
}
