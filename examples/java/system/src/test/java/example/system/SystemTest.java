package example.system;

import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import veilfit.Transport;

/** The whole system through its script, with a key that any 3 of its 5 servers can use. */
class SystemTest {
    private static final Path DATA = Path.of("../../data/text");

    @TempDir
    Path root;

    @AfterEach
    void stop() throws Exception {
        run("stop");
    }

    @Test
    void trainingOutlivesANodeAndTheLead() throws Exception {
        run("start");
        upload("north");
        upload("south");

        // While the two plain nodes are paused training cannot end, so both kills are sure to fall inside it.
        signal("STOP", "node-1");
        signal("STOP", "node-2");
        Process training = launch("train");
        awaitLog("lead-1", "dialled node-1");
        run("stop", "node-1");
        awaitLog("store", "node-1 is gone");
        awaitLog("lead-1", "dialled node-2");
        run("stop", "lead-1");
        signal("CONT", "node-2");
        assertEquals("trained on 2 uploads", output(training, 0));
        assertTrue(log("store").contains("lead-1 is gone"), log("store"));
        assertRightLabels();

        run("stop", "node-2");
        assertFails("too few", "train");
        run("start", "node-1");
        assertRightLabels();
    }

    @Test
    void whatTheStoreAcknowledgedOutlivesIt() throws Exception {
        ProcessBuilder oneOwnerTwice = script("start");
        oneOwnerTwice.environment().put("OWNERS", "north north");
        assertTrue(output(oneOwnerTwice.start(), 1).endsWith("failed"));
        assertArrayEquals(new String[0], root.toFile().list());

        run("start");
        assertTrue(output(launch("setup"), 1).endsWith("is set up already"));
        assertEquals("stored north/north.tsv", upload("north"));
        run("stop", "store");
        Files.writeString(root.resolve("store/.1.draft"), "an upload that was cut short");
        run("start");
        assertEquals("north/north.tsv", run("list"));
        assertFails("used before", "upload", "north", DATA.resolve("north.tsv").toString());

        upload("south");
        assertEquals("trained on 2 uploads", run("train"));
        run("stop", "store");
        run("start");
        assertEquals("north/north.tsv\nsouth/south.tsv", run("list"));
        assertRightLabels();

        // Restarted while the store is idle.
        run("stop", "lead-1", "lead-2");
        run("start", "lead-1");
        assertRightLabels();

        List<ProcessHandle> servers = new ArrayList<>();
        for (String name : List.of("store", "lead-1", "node-1", "node-2")) {
            servers.add(ProcessHandle.of(Long.parseLong(pid(name))).orElseThrow());
        }
        run("stop");
        servers.forEach(server -> assertTrue(server.info().arguments().isEmpty(), "a server still runs"));
    }

    @Test
    void withdrawalsAndBudgetsOutliveTheLead() throws Exception {
        ProcessBuilder oneRun = script("start", "store", "lead-1", "lead-2", "node-1");
        oneRun.environment().put("RULES", "{\"max_runs\": 1}");
        output(oneRun.start(), 0);
        assertTrue(run("roster").contains("\"max_runs\": 1"));
        upload("north");
        upload("south");
        upload("asker");

        // The store misses the withdrawal, and so goes on asking for the upload.
        run("stop", "store");
        assertFails("may not have it: store", "withdraw", "asker", "asker.tsv");
        run("stop", "lead-1");
        run("start", "store", "lead-1");
        assertFails("has been withdrawn by its owner", "train");

        assertEquals("the store has no upload asker/typo", run("withdraw", "asker", "typo"));
        assertEquals("withdrew asker/asker.tsv", run("withdraw", "asker", "asker.tsv"));
        assertEquals(2, root.resolve("store").toFile().list((_, file) -> file.endsWith(".upload")).length);
        assertEquals("trained on 2 uploads", run("train"));
        run("stop", "store", "lead-1");
        run("start", "store", "lead-1");
        assertFails("used before", "upload", "asker", DATA.resolve("asker.tsv").toString());
        assertFails("the rule max_runs on the roster of lead-1 is 1", "train");
        assertTrue(run("journal", "lead-1").contains("train_text"));
        assertEquals(3, log("lead-1").lines().filter(line -> line.matches("job: .*train_text.*")).count());
    }

    @Test
    void aServerDialsOnlyWhereItsRoleAllows() throws Exception {
        Folder folder = new Folder(root);
        for (String[] pair : new String[][] {{"node-1", "lead-1"}, {"lead-1", "store"}, {"store", "node-1"}}) {
            try (ServerSocket listener = folder.listen(pair[1])) {
                TcpTransport transport = new TcpTransport(folder, pair[0]);
                transport.send(pair[1], new byte[1]);
                listener.setSoTimeout(50);
                assertThrows(SocketTimeoutException.class, listener::accept);
                assertEquals(new Transport.Gone(pair[1]), transport.receive());
            }
        }
    }

    private String upload(String owner) throws Exception {
        return run("upload", owner, DATA.resolve(owner + ".tsv").toString());
    }

    private void assertRightLabels() throws Exception {
        Path questions = DATA.resolve("asker.tsv");
        List<String> right = Files.readAllLines(questions).stream().map(line -> line.split("\t")[0]).toList();
        assertEquals(right, run("classify", "asker", questions.toString()).lines().toList());
    }

    private void assertFails(String cause, String... arguments) throws Exception {
        String output = output(launch(arguments), 1);
        assertTrue(output.contains(cause), output);
    }

    private Process launch(String... arguments) throws IOException {
        return script(arguments).start();
    }

    private ProcessBuilder script(String... arguments) {
        ProcessBuilder script = new ProcessBuilder("./system.sh", root.toString()).redirectErrorStream(true);
        script.command().addAll(List.of(arguments));
        script.environment().put("BITS", "2048");
        script.environment().put("BUCKETS", "2048");
        return script;
    }

    private static String output(Process process, int status) throws Exception {
        int actual = process.waitFor();
        String output = new String(process.getInputStream().readAllBytes()).strip();
        assertEquals(status, actual, output);
        return output;
    }

    private String run(String... arguments) throws Exception {
        return output(launch(arguments), 0);
    }

    private String pid(String server) throws IOException {
        return Files.readString(root.resolve(server).resolve("pid")).strip();
    }

    private void signal(String signal, String server) throws Exception {
        output(new ProcessBuilder("kill", "-" + signal, pid(server)).start(), 0);
    }

    private String log(String server) throws IOException {
        return Files.readString(root.resolve(server).resolve("log"));
    }

    /** The test's time limit ends the wait. */
    private void awaitLog(String server, String text) throws Exception {
        while (!log(server).contains(text)) {
            Thread.sleep(20);
        }
    }
}
