package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Deployment.OWNER;
import static veilfit.Support.*;

import java.util.List;
import org.junit.jupiter.api.Test;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.NotConverged;
import veilfit.VeilfitException.Refused;

class LogisticTest {
    private final Deployment deployment = new Deployment(2);
    private final LocalNetwork network = deployment.network();
    private final Owner owner = deployment.owner;
    private final TableSchema schema = TableSchema.fromJson("""
            {"labels": ["well", "ill"], "columns": [{"name": "fever", "min": 30, "max": 45, "decimals": 1}]}""");

    /** Two uploads, each with a row of each label. */
    private LogisticCollection collection() {
        Rows rows = Rows.create(schema);
        rows.add(new double[] {37}, "well");
        rows.add(new double[] {39}, "ill");
        LogisticCollection collection = LogisticCollection.create(KEY, schema);
        List.of("1", "2").forEach(id -> collection.add(deployment.roster, owner.logisticUpload(id, rows)));
        return collection;
    }

    private EncryptedLogisticModel train(LogisticOptions options) {
        return network.run("store", deployment.store.trainLogistic(collection(), "run", List.of(OWNER), options));
    }

    @Test
    void aModelPredictsAtItsRecipientAndAtTheStore() {
        var kept = EncryptedLogisticModel.fromBytes(KEY, train(LogisticOptions.DEFAULT).toBytes());
        refused(Refused.class, "not named", () -> kept.delivery("lead"));
        var model = LogisticModel.fromJson(owner.logisticModel(kept.schema(), "run", kept.delivery(OWNER)).toJson());
        assertEquals(4, model.rows());
        assertEquals(0, model.gradientNorm(), 0.001);

        // The rows are at -1 and 1 once standardised, so the weight solves w = 4 / (1 + e^w): 1.0426.
        Rows asked = Rows.create(schema);
        asked.add(new double[] {39});
        asked.add(new double[] {36});
        assertArrayEquals(new double[] {0.7394, 0.2606}, model.probabilities(asked)[0], 0.001);
        assertArrayEquals(new double[] {0.1105, 0.8895}, model.probabilities(asked)[1], 0.001);
        assertEquals(List.of("ill", "well"), model.predict(asked));

        byte[] query = owner.logisticQuery(asked);
        assertEquals(OWNER, deployment.store.asker(query));
        byte[] answer = network.run("store", deployment.store.classifyLogistic(kept, query));
        assertEquals(List.of("ill", "well"), owner.logisticLabels(schema, query, answer));
        var other = TableSchema.create(List.of(Column.categorical("c", List.of("x"))), List.of("a", "b", "c"));
        refused(VeilfitException.InvalidArgument.class, "another schema",
                () -> owner.logisticLabels(other, query, answer));
    }

    @Test
    void tooFewIterationsAreAnError() {
        byte[] delivery = train(new LogisticOptions(1, 1)).delivery(OWNER);
        refused(NotConverged.class, "norm", () -> owner.logisticModel(schema, "run", delivery));
        refused(InvalidArgument.class, "C is from", () -> train(new LogisticOptions(0, 0)));
    }

    @Test
    void anUploadIsWithdrawnFromACopy() {
        LogisticCollection first = collection();
        LogisticCollection second = first.copy();
        second.withdraw(new UploadId(OWNER, "1"));
        second = LogisticCollection.fromBytes(KEY, second.toBytes());
        assertEquals(List.of(4, 2), List.of(first.rows(), second.rows()));
        assertEquals(List.of(new UploadId(OWNER, "2")), second.uploads());
        assertEquals(schema, second.schema());
        assertEquals(new UploadId(OWNER, "2"), first.applyWithdrawal(deployment.roster, owner.withdrawal("2")));
        assertEquals(List.of(new UploadId(OWNER, "1")), first.uploads());
    }
}
