package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LifetimeTest {
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    void useAfterCloseThrows() {
        Ciphertexts vector = encrypt(1);
        vector.close();
        vector.close();
        refused(IllegalStateException.class, "Ciphertexts is closed", vector::negate);
        refused(IllegalStateException.class, "Ciphertexts is closed", () -> encrypt(2).add(vector));
    }

    @Test
    void aCloseThatRacesACallGivesTheRightAnswerOrThrows() throws Exception {
        for (int round = 0; round < 20; round++) {
            SecretKey secret = SecretKey.fromBytes(SECRET.toBytes());
            Ciphertexts vector = encrypt(round, 7);
            long[] expected = {round, 7};
            var started = new CountDownLatch(1);
            Future<?> user = threads.submit(() -> {
                while (true) {
                    assertArrayEquals(expected, secret.decrypt(vector).toLongs());
                    started.countDown();
                }
            });
            started.await();
            secret.close();
            vector.close();
            assertInstanceOf(IllegalStateException.class, assertThrows(ExecutionException.class, user::get).getCause());
        }
    }

    @Test
    void whatIsNeverClosedIsReleasedOnceCollected() throws Exception {
        int before = Handle.liveCount();
        var many = new ArrayList<>(Stream.generate(Support::plain).limit(before + 1000).toList());
        assertTrue(Handle.liveCount() >= many.size());
        many.clear();
        collectUntil(() -> Handle.liveCount() < before + 100);
    }

    @Test
    void anArgumentWithNoOtherReferenceOutlivesItsCall() throws Exception {
        Future<?> user = CompletableFuture.runAsync(() -> {
            for (int round = 0; round < 60; round++) {
                assertArrayEquals(longs(-round), decrypt(encrypt(round).negate()));
            }
        });
        collectUntil(user::isDone);
        user.get();
    }

    @Test
    void aTaskKeepsItsKeysAndInputsAlive() {
        Deployment deployment = new Deployment(2);
        LocalNetwork network = deployment.network();
        Task<Ciphertexts> task;
        try (Store store = deployment.store;
                PublicKey key = PublicKey.fromBytes(KEY.toBytes());
                Ciphertexts x = key.encrypt(plain(-6));
                Ciphertexts y = key.encrypt(plain(-7))) {
            task = store.multiply(x, y);
        }
        deployment.nodes.values().forEach(Node::close);
        System.gc();
        assertArrayEquals(longs(42), decrypt(network.run("store", task)));
    }

    @Test
    void threadsShareOneKey() throws Exception {
        Callable<Ciphertexts> hundred =
                () -> Stream.generate(() -> encrypt(-1)).limit(100).reduce(Ciphertexts::add).orElseThrow();
        Ciphertexts sum = encrypt(0);
        for (Future<Ciphertexts> part : threads.invokeAll(Collections.nCopies(16, hundred))) {
            sum = sum.add(part.get());
        }
        assertArrayEquals(longs(-1600), decrypt(sum));
    }

    @Test
    @SuppressWarnings("unchecked")
    void aTaskWithAResultIsRefusedAsAServer() {
        Deployment deployment = new Deployment(2);
        LocalNetwork network = deployment.network();
        Task<Ciphertexts> task = deployment.store.multiply(encrypt(6), encrypt(7));
        refused(VeilfitException.InvalidArgument.class, "has a result",
                () -> network.addServer("lead", (Task<Void>) (Task<?>) task));
        assertArrayEquals(longs(42), decrypt(network.run("store", task)));
    }

    @Test
    void aPanicBecomesAnException() throws Exception {
        // Only reflection can give the private method a role that does not exist.
        var addServer = Roster.class.getDeclaredMethod("addServer", String.class, int.class, PublicIdentity.class);
        addServer.setAccessible(true);
        Roster roster = Roster.create(KEY);
        PublicIdentity identity = Identity.generate().publicIdentity();
        var thrown = assertThrows(InvocationTargetException.class, () -> addServer.invoke(roster, "x", 99, identity));
        assertTrue(assertInstanceOf(VeilfitException.Internal.class, thrown.getCause()).getMessage().contains("panic"));
        assertThrows(IllegalStateException.class, roster::toBytes);
        assertArrayEquals(longs(1), decrypt(encrypt(1)));
    }
}
