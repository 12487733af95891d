package example.spark;

import example.system.Client;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;
import veilfit.Owner;
import veilfit.TextSchema;

/** What an owner runs on its cluster. */
final class Jobs {
    private Jobs() {}

    /**
     * One upload for each partition of labelled lines that is not empty. Its id is the batch's name and the
     * partition's number, so a partition that is computed again has the same id, and cannot count twice.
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
}
