package example.spark;

import example.system.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import veilfit.Roster;
import veilfit.TextCorpus;

/** An owner's step and the store's, on the files of a deployment that the system example has set up. */
public final class Main {
    private static final int PARTITIONS = 8;

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        boolean encrypts = arguments.length == 5 && arguments[1].equals("encrypt");
        if (!encrypts && !(arguments.length == 3 && arguments[1].equals("sum"))) {
            System.err.println("usage: spark.sh FOLDER encrypt OWNER FILE UPLOADS\n       spark.sh FOLDER sum UPLOADS");
            System.exit(2);
        }
        Folder folder = new Folder(Path.of(arguments[0]));
        Path uploads = Path.of(arguments[arguments.length - 1]);
        if (encrypts) {
            try (JavaSparkContext spark = localCluster()) {
                encrypt(spark, folder, arguments[2], Path.of(arguments[3]), uploads);
            }
        } else {
            System.out.println("gathered " + gather(folder, uploads) + " uploads");
        }
    }

    /** Two executor processes with this one's class path. Their launcher insists on a folder of jars, even empty. */
    static JavaSparkContext localCluster() throws IOException {
        Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        return new JavaSparkContext(new SparkConf()
                .setAppName("veilfit")
                .setMaster("local-cluster[2,1,1024]")
                .set("spark.ui.enabled", "false")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1"));
    }

    /** Writes a file for each partition. A second attempt at a partition replaces the first one's. */
    static void encrypt(JavaSparkContext spark, Folder folder, String owner, Path file, Path uploads)
            throws IOException {
        // A Path is not serialisable.
        String root = folder.root().toAbsolutePath().toString();
        String batch = file.getFileName().toString();
        String prefix = uploads.toAbsolutePath().resolve(owner + "-" + batch + "-").toString();
        JavaRDD<String> lines = spark.textFile(file.toAbsolutePath().toString(), PARTITIONS);
        Jobs.encrypt(lines, () -> new Folder(Path.of(root)).owner(owner), folder.schema(), batch)
                .foreach(upload -> Folder.write(Path.of(prefix + TaskContext.getPartitionId() + ".upload"), upload));
    }

    /**
     * Writes the corpus that the store starts from, and gives the number of its uploads. A cluster would not help:
     * a corpus that came back from an executor would be checked in full again.
     */
    static int gather(Folder folder, Path uploads) throws IOException {
        try (Roster roster = folder.roster(); TextCorpus corpus = TextCorpus.create(folder.key(), folder.schema())) {
            Folder.readEach(uploads, ".upload", upload -> corpus.add(roster, upload));
            if (corpus.uploads().isEmpty()) {
                throw new IOException(uploads + " has no uploads");
            }
            folder.write(Folder.STORE, "corpus", corpus.toBytes());
            return corpus.uploads().size();
        }
    }
}
