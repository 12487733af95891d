package veilfit;

/** Facts and settings of the native library as a whole. */
public final class Veilfit {
    static {
        Native.bind(Veilfit.class);
    }

    private Veilfit() {}

    /** The native library's release, such as {@code 0.1.0}. */
    public static native String version();

    /** The arithmetic kernel that was chosen for this processor. */
    public static native String kernelName();

    /** Sets how many threads one batch may use, the caller's included. 0, the default, means one per core. */
    public static native void setThreads(int count);

    /** How many threads one batch may use. */
    public static native int threads();
}
