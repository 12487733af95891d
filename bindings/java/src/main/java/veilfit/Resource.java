package veilfit;

/**
 * An object that holds secrets or much memory outside the Java heap.
 *
 * <p>One that is never closed is released after it has been collected. The collector does not see that memory, so
 * it may be a long time until then.
 */
public abstract class Resource extends Handle implements AutoCloseable {
    Resource(long id) {
        super(id);
    }

    /**
     * Releases the object and wipes its secrets, once nothing that was made from it needs them. A call under way
     * in another thread completes; later ones throw {@link IllegalStateException}. Closing again does nothing.
     */
    @Override
    public final void close() {
        cleanable.clean();
    }
}
