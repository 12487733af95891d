package example.system;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import veilfit.Event;
import veilfit.Role;
import veilfit.Task;
import veilfit.Transport;

/**
 * One connection to each peer, dialled when there is something to send and the roles allow it. The dialler's first
 * frame is its name. That is only a claim: the library authenticates the messages that follow.
 */
final class TcpTransport implements Transport {
    private final Folder folder;
    private final String name;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final ExecutorService readers = Executors.newCachedThreadPool();
    /** Guarded by this, so that a peer's departure is queued after its last message and before its return. */
    private final Map<String, Connection> connections = new HashMap<>();

    TcpTransport(Folder folder, String name) {
        this.folder = folder;
        this.name = name;
    }

    /** Lets peers dial in. */
    void listen() throws IOException {
        ServerSocket listener = folder.listen(name);
        readers.submit(() -> {
            while (true) {
                Socket socket = listener.accept();
                readers.submit(() -> {
                    try (socket) {
                        Connection connection = new Connection(socket);
                        String peer = connection.readWord();
                        adopt(peer, connection);
                        read(peer, connection);
                        return null;
                    }
                });
            }
        });
    }

    @Override
    public void send(String peer, byte[] message) {
        Connection connection = current(peer);
        if (connection == null && mayDial(peer)) {
            connection = dial(peer);
        }
        if (connection == null) {
            reportUnreachable(peer);
            return;
        }
        try {
            connection.write(message);
        } catch (IOException broken) {
            // Its reader reports the peer as gone, once it has read what the peer had sent.
            System.err.println("sending to " + peer + ": " + broken);
        }
    }

    @Override
    public Arrival receive() throws InterruptedException {
        return arrivals.take();
    }

    /** Before a new task: a peer that left since the last one may be back by now. */
    void forgetDepartures() {
        arrivals.removeIf(Gone.class::isInstance);
    }

    static void log(Event<?> notice) {
        switch (notice) {
            case Event.Fault(var error) -> System.err.println("fault: " + error.getMessage());
            case Event.Progress(String step, long done, long total) ->
                    System.err.println(step + " " + done + "/" + total);
            default -> {}
        }
    }

    private boolean mayDial(String peer) {
        return switch (Setup.role(name)) {
            case STORE -> Setup.role(peer) == Role.LEAD;
            case LEAD -> Setup.role(peer) != Role.STORE;
            default -> false;
        };
    }

    private Connection dial(String peer) {
        try {
            Connection connection = new Connection(folder.dial(peer));
            adopt(peer, connection);
            readers.execute(() -> read(peer, connection));
            connection.writeWord(name);
            System.err.println("dialled " + peer);
            return connection;
        } catch (IOException _) {
            return null;
        }
    }

    private void read(String peer, Connection connection) {
        try (connection) {
            while (true) {
                report(peer, connection, new Message(peer, connection.read(Task.MAX_MESSAGE_BYTES)));
            }
        } catch (IOException _) {
            report(peer, connection, new Gone(peer));
        }
    }

    private synchronized Connection current(String peer) {
        return connections.get(peer);
    }

    /** Unless it has a connection by now, whose reader then reports for it. */
    private synchronized void reportUnreachable(String peer) {
        if (!connections.containsKey(peer)) {
            arrivals.add(new Gone(peer));
        }
    }

    /** A peer that dials again has left its old connection, even if that has not been noticed yet. */
    private synchronized void adopt(String peer, Connection connection) {
        try (Connection old = connections.put(peer, connection)) {
            if (old != null) {
                arrivals.add(new Gone(peer));
            }
        }
    }

    private synchronized void report(String peer, Connection connection, Arrival arrival) {
        if (connections.get(peer) == connection) {
            arrivals.add(arrival);
            if (arrival instanceof Gone) {
                connections.remove(peer);
            }
        }
    }
}
