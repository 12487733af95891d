package veilfit;

import java.io.IOException;

/**
 * Carries one server's messages to and from the others, for {@link Task#run}. Peers go by their roster names.
 *
 * <p>Each peer's messages must arrive whole and in order; the library encrypts and authenticates them itself. Two
 * servers often send to each other at once, so a transport must go on reading while {@link #send} blocks. A thread
 * for each connection, reading into one queue, does that.
 */
public interface Transport {
    /** What {@link #receive} gives. */
    sealed interface Arrival {}

    /** A message from a peer. */
    record Message(String peer, byte[] bytes) implements Arrival {}

    /** A peer cannot be reached, or has been silent too long. It must come after that peer's last message. */
    record Gone(String peer) implements Arrival {}

    /**
     * Sends a message of at most {@link Task#MAX_MESSAGE_BYTES}. If the peer cannot be reached, report {@link Gone}
     * from {@link #receive} instead of throwing, so that the task can go on with others.
     *
     * @throws IOException to cancel the task
     */
    void send(String peer, byte[] message) throws IOException, InterruptedException;

    /**
     * Waits for what comes next from any peer. What one task leaves unread belongs to the next.
     *
     * @throws IOException to cancel the task
     */
    Arrival receive() throws IOException, InterruptedException;
}
