package veilfit;

/**
 * What a {@link Task} asks of its host, or tells it.
 *
 * @param <T> the task's result
 */
public sealed interface Event<T> {
    /** Carry a message of at most 1 MiB to a peer, after all earlier ones to that peer. */
    record Send<T>(String peer, byte[] message) implements Event<T> {}

    /** The task has completed {@code done} of a step's {@code total} units. */
    record Progress<T>(String step, long done, long total) implements Event<T> {}

    /** A party misbehaved or is gone, but the task goes on. {@link VeilfitException#party} names it. */
    record Fault<T>(VeilfitException error) implements Event<T> {}

    /**
     * A serving task has been asked for a job, and has done no work on it. The host may log it, save the
     * {@link Journal}, or call {@link Task#refuse} before it asks for the next event.
     *
     * @param description all that is public about the job, as JSON. If the rules forbid it, the field "refused" says
     *     why.
     */
    record Job<T>(String description) implements Event<T> {}

    /** Nothing happens until {@link Task#receive} or {@link Task#peerGone} is called. */
    record Waiting<T>() implements Event<T> {}

    /** The task is over, and this is its result. */
    record Done<T>(T result) implements Event<T> {}

    /** The task is over, and this is why. */
    record Failed<T>(VeilfitException error) implements Event<T> {}
}
