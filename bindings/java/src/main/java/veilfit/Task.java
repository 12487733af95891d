package veilfit;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One server's part in a protocol.
 *
 * <p>{@link #run} drives it over a {@link Transport}. A host with an event loop of its own acts on each
 * {@link #nextEvent} instead, and passes what peers send to {@link #receive}. A task may move between threads, but a
 * call during another is {@link VeilfitException.Busy}. It keeps its keys and inputs alive.
 *
 * <p>Closing it cancels it, but does not wake a {@link #run} that waits in its transport: that throws
 * {@link IllegalStateException} at the next arrival. To stop it at once, interrupt its thread.
 *
 * @param <T> its result
 */
public final class Task<T> extends Resource {
    static {
        Native.bind(Task.class);
    }

    /** The longest message that a task sends or accepts. */
    public static final int MAX_MESSAGE_BYTES = 1 << 20;

    private Task(long id) {
        super(id);
    }

    /** The host's say on the jobs that a lead or a {@link KnnModel} is asked for. */
    @FunctionalInterface
    public interface Reviewer {
        /**
         * Sees a job before any work on it. This is the moment to log it, and to save the {@link Journal}.
         *
         * @param description that of the {@link Event.Job}
         * @return a reason to {@linkplain Task#refuse refuse} the job, or nothing to leave it to the rules
         * @throws IOException to cancel the task, so that the job does not run
         */
        Optional<String> review(String description) throws IOException;
    }

    /** Does a bounded amount of work and says what comes next. Every {@link Event.Send} comes before the end. */
    public native Event<T> nextEvent();

    /**
     * Takes a message from {@code peer}. It fails only for an unknown peer, a message over
     * {@link #MAX_MESSAGE_BYTES}, or a task that is over. A message that is not genuine ends its link, which shows in
     * a later event.
     */
    public native void receive(String peer, byte[] message);

    /**
     * Says that {@code peer} cannot be reached. The task goes on without it if it can. This discards that peer's
     * unread messages, so call it only after {@link Event.Waiting}.
     */
    public native void peerGone(String peer);

    /**
     * Refuses the job of the {@link Event.Job} that has just come. The party that asked for it is told the reason,
     * which is 1 to 1024 bytes long.
     */
    public native void refuse(String reason);

    /** As {@link #run(Transport, Consumer)}, with faults logged as warnings to the system logger "veilfit". */
    public T run(Transport transport) throws IOException, InterruptedException {
        return run(transport, notice -> {
            if (notice instanceof Event.Fault(VeilfitException error)) {
                System.getLogger("veilfit").log(System.Logger.Level.WARNING, error.getMessage());
            }
        });
    }

    /** As {@link #run(Transport, Consumer, Reviewer)}, leaving every job to the rules. */
    public T run(Transport transport, Consumer<? super Event<T>> notices) throws IOException, InterruptedException {
        return run(transport, notices, _ -> Optional.empty());
    }

    /**
     * Drives the task to its end on this thread, and closes it however that goes.
     *
     * @param notices is given each {@link Event.Progress} and {@link Event.Fault}. An arrival that the task refuses,
     *     such as one from a stranger, is a fault too.
     * @param reviewer is given each {@link Event.Job}
     * @return the task's result
     * @throws VeilfitException if the task fails
     * @throws IOException if the transport or the reviewer throws it
     * @throws InterruptedException if the thread is interrupted, which is how a serving task is stopped
     */
    public T run(Transport transport, Consumer<? super Event<T>> notices, Reviewer reviewer)
            throws IOException, InterruptedException {
        try {
            while (!Thread.interrupted()) {
                Event<T> event = nextEvent();
                switch (event) {
                    case Event.Done(T result) -> {
                        return result;
                    }
                    case Event.Failed(VeilfitException error) -> throw error;
                    case Event.Send(String peer, byte[] message) -> transport.send(peer, message);
                    case Event.Job(String description) -> reviewer.review(description).ifPresent(this::refuse);
                    case Event.Waiting<T> _ -> take(transport.receive(), notices);
                    case Event.Progress<T> _, Event.Fault<T> _ -> notices.accept(event);
                }
            }
            throw new InterruptedException();
        } finally {
            close();
        }
    }

    private void take(Transport.Arrival arrival, Consumer<? super Event<T>> notices) {
        try {
            switch (arrival) {
                case Transport.Message(String peer, byte[] bytes) -> receive(peer, bytes);
                case Transport.Gone(String peer) -> peerGone(peer);
                case null -> throw new NullPointerException("the transport's arrival is null");
            }
        } catch (VeilfitException.InvalidArgument refused) {
            notices.accept(new Event.Fault<>(refused));
        }
    }
}
