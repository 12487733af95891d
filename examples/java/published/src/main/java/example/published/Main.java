package example.published;

import java.io.PrintStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiConsumer;
import veilfit.Ciphertexts;
import veilfit.Identity;
import veilfit.KeyShare;
import veilfit.LocalNetwork;
import veilfit.Node;
import veilfit.Plaintexts;
import veilfit.PublicKey;
import veilfit.Range;
import veilfit.Role;
import veilfit.Roster;
import veilfit.SecretKey;
import veilfit.Store;
import veilfit.Veilfit;

/** Times the published protocols beside the library's, then shows what the published ones give away. */
public final class Main {
    private static final long MAX_VALUE = (1L << 32) - 1;

    private final Random random = new Random(1);
    private final List<BigInteger> seen = new ArrayList<>();
    private final LocalNetwork network = LocalNetwork.create();
    private final PrintStream out;
    private final PublicKey key;
    private final Storage storage;
    private final Store store;

    Main(List<KeyShare> shares, PrintStream out) {
        this.out = out;
        key = shares.get(0).publicKey();
        storage = new Storage(shares.get(0), new Centre(shares.get(1), seen::add));

        Identity storeIdentity = Identity.generate();
        Identity leadIdentity = Identity.generate();
        Roster roster = Roster.create(key);
        // The published compare shows the storage its result. The default rules refuse that.
        roster.setRules("{\"jobs\": [\"multiply\", \"compare_openly\", \"ln\"]}");
        roster.addServer("store", Role.STORE, storeIdentity.publicIdentity());
        roster.addServer("lead", Role.LEAD, leadIdentity.publicIdentity());
        store = Store.create(storeIdentity, shares.get(0), roster);
        network.addServer("lead", Node.create(leadIdentity, shares.get(1), roster).serve());
    }

    /** Takes the numbers of runs. */
    public static void main(String[] arguments) {
        int[] runs = Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
        Veilfit.setThreads(1);
        Main main;
        try (SecretKey secret = SecretKey.generate(2048)) {
            main = new Main(secret.split(2, 2), System.out);
        }
        main.timeAll(runs.length > 0 ? runs : new int[] {1, 10, 100, 500});
        main.showLeaks(100);
    }

    void timeAll(int... runs) {
        out.printf("Milliseconds for both parties, on 32-bit values; %d-bit key, kernel %s%n%n",
                key.bits(), Veilfit.kernelName());
        out.printf("%-15s%20s%20s%20s%n", "", "as published", "library, singly", "library, batch");
        out.printf("%-9s%6s%s%n", "", "runs", "     total      mean".repeat(3));
        time("multiply", runs, storage::multiply, (x, y) -> network.run("store", store.multiply(x, y)).close());
        time("compare", runs, storage::compare, (x, y) -> network.run("store", store.compareOpenly(x, y)));
        time("ln", runs, (x, _) -> storage.ln(x), (x, _) -> network.run("store", store.ln(x)).close());
    }

    private interface Protocol extends BiConsumer<Ciphertexts, Ciphertexts> {}

    private void time(String name, int[] runs, Protocol published, Protocol library) {
        // Opens the link and builds the key's tables.
        milliseconds(published, 3, 1);
        milliseconds(library, 3, 1);
        for (int count : runs) {
            out.printf("%-9s%6d", name, count);
            double[] totals = {
                milliseconds(published, count, 1), milliseconds(library, count, 1), milliseconds(library, 1, count)
            };
            for (double total : totals) {
                out.printf(Locale.ROOT, "%10.1f%10.2f", total, total / count);
            }
            out.println();
        }
    }

    private double milliseconds(Protocol protocol, int calls, int size) {
        long nanoseconds = 0;
        for (int call = 0; call < calls; call++) {
            try (Ciphertexts x = encrypt(values(size)); Ciphertexts y = encrypt(values(size))) {
                long start = System.nanoTime();
                protocol.accept(x, y);
                nanoseconds += System.nanoTime() - start;
            }
        }
        return nanoseconds / 1e6;
    }

    void showLeaks(int tries) {
        out.printf("%nWhat the centre learns from the published compare:%n");
        for (long[] pair : new long[][] {{52_000, 51_990}, {52_000, 52_000}, {52_000, 3_000_000_000L}}) {
            seen.clear();
            storage.compare(encrypt(pair[0]), encrypt(pair[1]));
            Leaks.Difference learnt = Leaks.ofComparison(seen);
            out.printf("  x - y = %11d: sign %2d, about %2d bits%n", pair[0] - pair[1], learnt.sign(), learnt.bits());
        }
        int recovered = 0;
        for (long value : values(tries)) {
            seen.clear();
            for (int call = 0; call < 3; call++) {
                storage.ln(encrypt(value));
            }
            recovered += Leaks.ofLogarithms(seen).equals(BigInteger.valueOf(value)) ? 1 : 0;
        }
        out.printf("From three published logarithms of one x, it had x itself in %d of %d tries.%n", recovered, tries);
    }

    private long[] values(int count) {
        return random.longs(count, 1, MAX_VALUE + 1).toArray();
    }

    private Ciphertexts encrypt(long... values) {
        return key.encrypt(Plaintexts.of(Range.of(1, MAX_VALUE), values));
    }
}
