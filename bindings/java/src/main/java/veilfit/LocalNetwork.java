package veilfit;

import java.util.Optional;

/**
 * Runs all servers of a deployment on the calling thread, in a repeatable order. One process then holds every share,
 * so this is for tests and trials.
 */
public final class LocalNetwork extends Resource {
    static {
        Native.bind(LocalNetwork.class);
    }

    private LocalNetwork(long id) {
        super(id);
    }

    /**
     * What has crossed a network.
     *
     * @param bytes the length of all messages
     * @param messages their number
     * @param flights the longest chain of messages in which each was sent after the one before it arrived
     */
    public record Traffic(long bytes, long messages, long flights) {}

    /** What becomes of a message. */
    public enum Fate {
        /** It arrives once. */
        DELIVER,
        /** It is lost. */
        DROP,
        /** It arrives twice. */
        REPEAT,
        /** It is lost, and its sender is removed. */
        CRASH
    }

    /** Sees what happens in a run. An exception from it ends the run, and is thrown on. */
    public interface Observer {
        /** An {@link Event.Progress} or an {@link Event.Fault} at a server. */
        default void notice(String server, Event<?> event) {}

        /** As {@link Task.Reviewer#review}, for a job that a server is asked for. */
        default Optional<String> review(String server, String description) {
            return Optional.empty();
        }

        /** Decides a message's fate. Changes to {@code bytes} are delivered. */
        default Fate message(String from, String to, byte[] bytes) {
            return Fate.DELIVER;
        }
    }

    /** A network with no servers. */
    public static native LocalNetwork create();

    /** Takes over a task from {@link Node#serve} under its roster name, in place of any that is there. */
    public native void addServer(String name, Task<Void> task);

    /** Cancels a serving task. The others learn that it is gone when they send to it or wait for it. */
    public native void removeServer(String name);

    /** The traffic of all runs so far. */
    public native Traffic traffic();

    /**
     * Takes over a task under its roster name and drives it to its end, and the servers until they rest. If all wait
     * for each other, as after a lost message, it throws {@link VeilfitException.Link}.
     */
    public native <T> T run(String name, Task<T> task);

    /** As {@link #run(String, Task)}, in sight of an observer. */
    public <T> T run(String name, Task<T> task, Observer observer) {
        return runObserved(name, task, observer);
    }

    private native <T> T runObserved(String name, Task<T> task, Observer observer);
}
