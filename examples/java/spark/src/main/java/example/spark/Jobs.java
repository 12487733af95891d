package example.spark;

import example.system.Client;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;
import veilfit.Owner;
import veilfit.PublicKey;
import veilfit.Roster;
import veilfit.TextCorpus;
import veilfit.TextSchema;

/** The two halves of building a corpus. They belong to different parties, and may run on different clusters. */
final class Jobs {
    private Jobs() {}

    /**
     * An owner's job: one upload for each partition of labelled lines that is not empty. Its id is the batch's name and
     * the partition's number, so a partition that is computed again has the same id, and cannot count twice.
     *
     * @param owner loads the owner's secrets on the executor. They are not serialisable, so Spark never carries them.
     */
    static JavaRDD<byte[]> encrypt(JavaRDD<String> lines, Function0<Owner> owner, TextSchema schema, String batch) {
        return lines.mapPartitionsWithIndex((partition, rows) -> {
            if (!rows.hasNext()) {
                return Collections.emptyIterator();
            }
            List<String> all = new ArrayList<>();
            rows.forEachRemaining(all::add);
            try (Owner signer = owner.call()) {
                return List.of(Client.encrypt(signer, schema, batch + "-" + partition, all)).iterator();
            }
        }, false);
    }

    /** The store's job, which needs no secret. Adding checks each upload's owner, and merging checks for repeats. */
    static TextCorpus sum(JavaRDD<byte[]> uploads, PublicKey key, Roster roster, TextSchema schema) {
        JavaRDD<TextCorpus> parts = uploads.mapPartitions(partition -> {
            TextCorpus corpus = TextCorpus.create(key, schema);
            partition.forEachRemaining(upload -> corpus.add(roster, upload));
            return List.of(corpus).iterator();
        });
        return parts.treeReduce((sum, part) -> {
            try (part) {
                sum.merge(part);
                return sum;
            }
        });
    }
}
