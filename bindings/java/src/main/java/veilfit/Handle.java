package veilfit;

import java.lang.ref.Cleaner;

/**
 * Stands for an object in the native library, which is released when this one is collected.
 *
 * <p>Native methods take the handle itself, never its id. JNI keeps an argument reachable until the call returns,
 * which gives every call what {@link java.lang.ref.Reference#reachabilityFence} would.
 */
abstract class Handle {
    private static final Cleaner CLEANER = Cleaner.create();

    static {
        Native.bind(Handle.class);
    }

    /** Read by the native library. */
    private final long id;

    final Cleaner.Cleanable cleanable;

    Handle(long id) {
        this.id = id;
        cleanable = CLEANER.register(this, () -> release(id));
    }

    private static native void release(long id);

    /** How many native objects have not been released. */
    static native int liveCount();
}
