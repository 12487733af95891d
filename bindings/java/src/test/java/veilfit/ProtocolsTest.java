package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import veilfit.LocalNetwork.Fate;
import veilfit.LocalNetwork.Observer;
import veilfit.VeilfitException.Busy;
import veilfit.VeilfitException.Link;
import veilfit.VeilfitException.PeerGone;
import veilfit.VeilfitException.Refused;

class ProtocolsTest {
    private final Deployment deployment = new Deployment(3, "node 1", "node 2");
    private final Store store = deployment.store;
    private final LocalNetwork network = deployment.network();
    private final Ciphertexts x = encrypt(-6, 0, 9);
    private final Ciphertexts y = encrypt(-7, 0, 10);

    @Test
    void theThreeProtocolsGiveThePlainAnswers() {
        assertArrayEquals(longs(42, 0, 90), decrypt(network.run("store", store.multiply(x, y))));
        assertArrayEquals(longs(1, 0, -1), decrypt(network.run("store", store.compare(x, y))));
        assertArrayEquals(new int[] {1, 0, -1}, network.run("store", store.compareOpenly(x, y)));
        try (Logarithms logarithms = network.run("store", store.ln(x))) {
            assertArrayEquals(new double[] {0, 0, Math.log(9)}, SECRET.decrypt(logarithms.values()).toDoubles(), 1e-6);
            assertArrayEquals(longs(0, 0, 1), decrypt(logarithms.wasPositive().orElseThrow()));
        }
        Ciphertexts positive = KEY.encrypt(Plaintexts.of(Range.of(1, 9), 2));
        assertEquals(Optional.empty(), network.run("store", store.ln(positive)).wasPositive());
        LocalNetwork.Traffic traffic = network.traffic();
        assertTrue(traffic.bytes() > traffic.messages() && traffic.messages() >= traffic.flights());
        assertTrue(traffic.flights() > 0);
    }

    @Test
    void aDeliveryIsForOneOwnerOnTheRoster() {
        byte[] delivery = network.run("store", store.deliver(x, Deployment.OWNER, "a\0b"));
        assertEquals(Deployment.OWNER, deployment.owner.name());
        assertArrayEquals(longs(-6, 0, 9), deployment.owner.open(delivery, "a\0b").toLongs());
        refused(Refused.class, "another request", () -> deployment.owner.open(delivery, "a"));

        Roster revoked = deployment.roster.copy();
        revoked.revokeOwner(Deployment.OWNER);
        assertNotEquals(deployment.roster, revoked);
        deployment.nodes.get("lead").setRoster(revoked);
        assertThrows(Refused.class, () -> network.run("store", store.deliver(x, Deployment.OWNER, "")));
        store.setRoster(revoked);
        Refused error = refused(Refused.class, Deployment.OWNER, () -> store.deliver(x, Deployment.OWNER, ""));
        assertEquals(Optional.of(Deployment.OWNER), error.party());
    }

    @Test
    void anObserverSeesProgressAndFaults() {
        List<Event<?>> notices = new ArrayList<>();
        Observer observer = new Observer() {
            @Override
            public void notice(String server, Event<?> event) {
                assertThrows(Busy.class, network::traffic);
                if (server.equals("store")) {
                    notices.add(event);
                }
            }

            @Override
            public Fate message(String from, String to, byte[] bytes) {
                return from.equals("node 1") ? Fate.CRASH : Fate.DELIVER;
            }
        };
        assertArrayEquals(longs(42, 0, 90), decrypt(network.run("store", store.multiply(x, y), observer)));
        assertEquals(Optional.of("node 1"), ((Event.Fault<?>) notices.getFirst()).error().party());
        assertEquals(new Event.Progress<>("multiply", 3, 3), notices.getLast());

        network.removeServer("lead");
        refused(PeerGone.class, "lead", () -> network.run("store", store.multiply(x, y)));
    }

    @Test
    void anObserverMayMeddleOrThrow() {
        Observer meddler = new Observer() {
            @Override
            public Fate message(String from, String to, byte[] bytes) {
                bytes[bytes.length - 1] ^= 1;
                return Fate.DELIVER;
            }
        };
        assertThrows(Link.class, () -> network.run("store", store.multiply(x, y), meddler));
        Observer thrower = new Observer() {
            @Override
            public Fate message(String from, String to, byte[] bytes) {
                throw new ArithmeticException("mine");
            }
        };
        refused(ArithmeticException.class, "mine", () -> network.run("store", store.multiply(x, y), thrower));
        assertArrayEquals(longs(42, 0, 90), decrypt(network.run("store", store.multiply(x, y))));
    }

    @Test
    void aStoreRunsOneTaskAtATime() {
        try (Task<Ciphertexts> task = store.multiply(x, y)) {
            assertEquals("lead", ((Event.Send<Ciphertexts>) task.nextEvent()).peer());
            assertEquals(new Event.Waiting<>(), task.nextEvent());
            refused(Busy.class, "already running", () -> store.ln(x));
        }
        Task<int[]> next = store.compareOpenly(x, x);
        assertArrayEquals(new int[3], network.run("store", next));
        assertThrows(IllegalStateException.class, next::nextEvent);
    }
}
