package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import veilfit.Supports.Itemset;
import veilfit.Supports.Rule;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.Refused;

class ItemsetsTest {
    private final Deployment deployment = new Deployment(2);
    private final BasketSchema schema = BasketSchema.create(List.of("🍵", "jam", "bread"));
    private final BasketCollection collection = BasketCollection.create(KEY, schema);

    private UploadId add(String id, String... lines) {
        try (Baskets baskets = Baskets.create(schema)) {
            for (String line : lines) {
                baskets.add(List.of(line.split(" ")));
            }
            return collection.add(deployment.roster, deployment.owner.basketUpload(id, baskets));
        }
    }

    @Test
    void theRecipientGetsSupportsAndRules() {
        add("1", "🍵 bread 🍵", "jam bread 🍵");
        add("2", "bread", "bread");
        LocalNetwork network = deployment.network();
        Store store = deployment.store;
        byte[] saved = network.run("store", store.mineItemsets(collection, Mining.minFraction(0.5))).toBytes();
        FrequentItemsets found = FrequentItemsets.fromBytes(KEY, saved);
        assertEquals(List.of(List.of("bread"), List.of("🍵"), List.of("bread", "🍵")), found.itemsets());
        assertArrayEquals(new int[] {3, 1}, found.candidates());

        byte[] delivery = network.run("store", store.deliverSupports(found, Deployment.OWNER, "may"));
        Supports supports = deployment.owner.openSupports(schema, delivery, "may");
        Itemset bread = new Itemset(List.of("bread"), 4);
        Itemset tea = new Itemset(List.of("🍵"), 2);
        assertEquals(4, supports.baskets());
        assertEquals(List.of(bread, tea, new Itemset(List.of("bread", "🍵"), 2)), supports.itemsets());
        assertEquals(List.of(new Rule(tea, bread, 2, 1, 1), new Rule(bread, tea, 2, 0.5, 1)), supports.rules(0.5));

        Mining limited = Mining.minCount(1).withMaxCandidates(5);
        assertEquals(3, network.run("store", store.mineItemsets(collection, limited.withMaxSize(1))).itemsets().size());
        Task<FrequentItemsets> tooMany = store.mineItemsets(collection, limited);
        refused(VeilfitException.class, "limit of 5", () -> network.run("store", tooMany));
        Mining unlimited = limited.withMaxCandidates(Mining.MAX_CANDIDATES + 1);
        refused(VeilfitException.class, "most " + Mining.MAX_CANDIDATES,
                () -> store.mineItemsets(collection, unlimited));
    }

    @Test
    void anOwnerFetchesAndWithdrawsItsBaskets() {
        UploadId first = add("1", "jam bread");
        UploadId second = add("2", "🍵", "jam");
        BasketCollection loaded = BasketCollection.fromBytes(KEY, collection.toBytes());
        assertEquals(BasketSchema.fromBytes(schema.toBytes()), loaded.schema());
        byte[] upload = loaded.fetch(first);
        Baskets baskets = deployment.owner.openBaskets(schema, upload);
        assertEquals(List.of("bread", "jam"), baskets.get(0));
        refused(InvalidArgument.class, "past the end", () -> baskets.get(baskets.size()));
        var unknown = refused(InvalidArgument.class, "schema", () -> baskets.add(List.of("jam", "caviar")));
        assertEquals(OptionalInt.of(1), unknown.index());

        BasketCollection before = loaded.copy();
        loaded.withdraw(first);
        refused(Refused.class, "used before", () -> loaded.add(deployment.roster, upload));
        assertEquals(List.of(second), loaded.uploads());
        assertEquals(List.of(3, 2), List.of(before.baskets(), loaded.baskets()));
        assertEquals(second, before.applyWithdrawal(deployment.roster, deployment.owner.withdrawal("2")));
        assertEquals(List.of(first), before.uploads());
    }
}
