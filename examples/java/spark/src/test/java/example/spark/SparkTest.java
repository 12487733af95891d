package example.spark;

import static org.junit.jupiter.api.Assertions.*;

import example.system.Client;
import example.system.Folder;
import example.system.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import veilfit.LocalNetwork;
import veilfit.Owner;
import veilfit.Roster;
import veilfit.Store;
import veilfit.TextCorpus;
import veilfit.TextFeatures;
import veilfit.TextModel;
import veilfit.TextSchema;
import veilfit.UploadId;

class SparkTest {
    private static final Path DATA = Path.of("../../data/text");
    private static final List<String> CLASSES = List.of("cooking", "sport", "weather");

    @TempDir
    static Path root;

    private static Folder folder;
    private static TextSchema schema;
    private static JavaSparkContext spark;

    @BeforeAll
    static void start() throws IOException {
        folder = new Folder(root);
        Setup.deal(folder, 2048, 2, List.of("store", "lead"));
        Setup.enrolServer(folder, "store");
        Setup.enrolServer(folder, "lead");
        Setup.enrolOwner(folder, "north");
        Setup.enrolOwner(folder, "south");
        Setup.roster(folder, "topics", "{}", List.of("store", "lead", "north", "south"));
        Setup.schema(folder, 256, CLASSES);
        schema = folder.schema();
        spark = Main.localCluster();
    }

    @AfterAll
    static void stop() {
        spark.close();
    }

    @Test
    void theModelIsThatOfOneProcess() throws IOException {
        TextCorpus single = TextCorpus.create(folder.key(), schema);
        List<String> questions = new ArrayList<>(Files.readAllLines(DATA.resolve("asker.tsv")));
        for (String owner : List.of("north", "south")) {
            Path file = DATA.resolve(owner + ".tsv");
            Main.encrypt(spark, folder, owner, file, root.resolve("uploads"));
            single.add(folder.roster(), Client.encrypt(folder.owner(owner), schema, "all", Files.readAllLines(file)));
            // A single word's label is the most sensitive to a count that is off.
            TextFeatures.tokenise(Files.readString(file)).stream().distinct().forEach(questions::add);
        }
        assertTrue(Main.gather(folder, root.resolve("uploads")) >= 16);
        TextCorpus gathered = TextCorpus.fromBytes(folder.key(), folder.read("store", "corpus"));

        List<String> labels = labels(gathered, questions);
        assertEquals(labels(single, questions), labels);
        assertEquals(Set.copyOf(CLASSES), Set.copyOf(labels));
    }

    @Test
    void executorsAreOtherProcesses() {
        var processes = spark.parallelize(Collections.nCopies(8, 0), 8).map(_ -> ProcessHandle.current().pid());
        assertFalse(processes.collect().contains(ProcessHandle.current().pid()));
    }

    @Test
    void aRetriedPartitionCountsOnce() throws IOException {
        // The classes tie, so the first wins, unless the document in partition 1 counts twice.
        var retries = spark.sc().longAccumulator();
        JavaRDD<byte[]> uploads = oneDocumentForEachClass().map(upload -> {
            if (TaskContext.getPartitionId() == 1 && TaskContext.get().attemptNumber() == 0) {
                throw new IOException("this failure is part of the test");
            }
            retries.add(TaskContext.get().attemptNumber());
            return upload;
        });
        Roster roster = folder.roster();
        TextCorpus corpus = TextCorpus.create(folder.key(), schema);
        uploads.collect().forEach(upload -> corpus.add(roster, upload));
        assertTrue(retries.sum() > 0);
        assertEquals(IntStream.range(0, 3).mapToObj(n -> new UploadId("north", "tie-" + n)).toList(), corpus.uploads());
        assertEquals(List.of("cooking"), labels(corpus, List.of("word")));

        corpus.add(roster, Client.encrypt(folder.owner("north"), schema, "again", List.of("sport\tword")));
        assertEquals(List.of("sport"), labels(corpus, List.of("word")));
    }

    @Test
    void anUploadUnderTwoFileNamesIsRefused(@TempDir Path uploads) throws IOException {
        assertGatheringFails("has no uploads", uploads);
        byte[] upload = oneDocumentForEachClass().first();
        Files.write(uploads.resolve("1.upload"), upload);
        Files.write(uploads.resolve("2.upload"), upload);
        assertGatheringFails("used before", uploads);
    }

    private static void assertGatheringFails(String cause, Path uploads) {
        String message = assertThrows(IOException.class, () -> Main.gather(folder, uploads)).getMessage();
        assertTrue(message.startsWith(uploads.toString()) && message.contains(cause), message);
    }

    private static JavaRDD<byte[]> oneDocumentForEachClass() {
        String path = root.toString();
        JavaRDD<String> lines = spark.parallelize(CLASSES.stream().map(label -> label + "\tword").toList(), 3);
        return Jobs.encrypt(lines, () -> new Folder(Path.of(path)).owner("north"), schema, "tie");
    }

    private static List<String> labels(TextCorpus corpus, List<String> questions) throws IOException {
        try (LocalNetwork network = LocalNetwork.create();
                Store store = folder.store();
                Owner asker = folder.owner("north")) {
            network.addServer("lead", folder.node("lead").serve());
            TextModel model = network.run("store", store.trainText(corpus));
            byte[] query = asker.textQuery(schema, Client.documents(schema, questions));
            return asker.textLabels(schema, query, network.run("store", store.classifyText(model, query)));
        }
    }
}
