package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import veilfit.Transport.Arrival;

class TransportTest {
    private final Deployment deployment = new Deployment(3, "node 1", "node 2");
    private final Map<String, BlockingQueue<Arrival>> queues = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Transport transport = join("store");
    private final Logger logger = Logger.getLogger("veilfit");
    private final List<String> logged = new CopyOnWriteArrayList<>();

    @BeforeEach
    void captureTheLog() {
        logger.setFilter(entry -> {
            logged.add(entry.getLevel() + " " + entry.getMessage());
            return false;
        });
    }

    @AfterEach
    void stop() {
        threads.shutdownNow();
        logger.setFilter(null);
    }

    private Transport join(String name) {
        BlockingQueue<Arrival> own = new LinkedBlockingQueue<>();
        queues.put(name, own);
        return new Transport() {
            @Override
            public void send(String peer, byte[] message) {
                if (queues.containsKey(peer)) {
                    queues.get(peer).add(new Message(name, message));
                } else {
                    own.add(new Gone(peer));
                }
            }

            @Override
            public Arrival receive() throws InterruptedException {
                return own.take();
            }
        };
    }

    private Future<Void> serve(String name) {
        Transport own = join(name);
        return threads.submit(() -> deployment.nodes.get(name).serve().run(own));
    }

    private Future<Void> serveLead(Task.Reviewer reviewer) {
        Transport own = join("lead");
        return threads.submit(() -> deployment.nodes.get("lead").serve().run(own, _ -> {}, reviewer));
    }

    private Task<Ciphertexts> multiply() {
        return deployment.store.multiply(encrypt(-6), encrypt(-7));
    }

    @Test
    void aTaskGoesOnPastStrangersAndMissingNodes() throws Exception {
        Future<Void> lead = serve("lead");
        serve("node 2");
        queues.get("store").add(new Transport.Message("stranger", new byte[1]));
        List<String> faults = new ArrayList<>();
        Ciphertexts product = multiply().run(transport, notice -> {
            if (notice instanceof Event.Fault(VeilfitException error)) {
                faults.add(error.getMessage());
            }
        });
        assertArrayEquals(longs(42), decrypt(product));
        assertEquals(2, faults.size());
        assertTrue(faults.get(0).contains("stranger") && faults.get(1).contains("node 1"), faults.toString());
        assertArrayEquals(new int[] {-1}, deployment.store.compareOpenly(encrypt(-2), encrypt(0)).run(transport));
        assertTrue(logged.contains("WARNING lead reports: node 1 is gone"), logged.toString());

        threads.shutdownNow();
        assertInstanceOf(InterruptedException.class, assertThrows(ExecutionException.class, lead::get).getCause());
    }

    @Test
    void aReviewerRefusesOneJobAndLetsTheNextRun() throws Exception {
        serveLead(job -> job.contains("\"job\":\"ln\"") ? Optional.of("no logarithms") : Optional.empty());
        serve("node 1");
        refused(VeilfitException.Refused.class, "no logarithms", () -> deployment.store.ln(encrypt(2)).run(transport));
        assertArrayEquals(longs(42), decrypt(multiply().run(transport)));
    }

    @Test
    void aReviewerThatFailsEndsTheTaskBeforeTheJobRuns() {
        Future<Void> lead = serveLead(_ -> {
            queues.get("store").add(new Transport.Gone("lead"));
            throw new IOException("the disk is full");
        });
        serve("node 1");
        refused(VeilfitException.PeerGone.class, "lead", () -> multiply().run(transport));
        refused(ExecutionException.class, "the disk is full", lead::get);
    }

    @Test
    void aRunThatWaitsNoticesACloseAtTheNextArrival() {
        Task<Void> task = deployment.nodes.get("lead").serve();
        Transport closing = new Transport() {
            @Override
            public void send(String peer, byte[] message) {}

            @Override
            public Arrival receive() {
                task.close();
                return new Gone("store");
            }
        };
        refused(IllegalStateException.class, "Task is closed", () -> task.run(closing));
    }

    @Test
    void theLongestMessageIsTheLibrarysOwn() {
        try (Task<Ciphertexts> task = multiply()) {
            task.receive("lead", new byte[Task.MAX_MESSAGE_BYTES]);
            refused(VeilfitException.InvalidArgument.class, "over the limit",
                    () -> task.receive("lead", new byte[Task.MAX_MESSAGE_BYTES + 1]));
        }
    }

    @Test
    void howeverATaskEndsTheStoreIsFreeAgain() {
        refused(VeilfitException.PeerGone.class, "lead", () -> multiply().run(transport));
        Transport broken = new Transport() {
            @Override
            public void send(String peer, byte[] message) {}

            @Override
            public Arrival receive() throws IOException {
                throw new IOException("unplugged");
            }
        };
        refused(IOException.class, "unplugged", () -> multiply().run(broken));
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, () -> multiply().run(transport));
        multiply().close();
    }
}
