package veilfit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native library, and connects classes to it. */
final class Native {
    private static final String NAME = "veilfit_jni";

    static {
        load();
    }

    private Native() {}

    /** Each class that has native methods calls this from its static initialiser. */
    static void bind(Class<?> type) {
        bind(type, type.getSimpleName());
    }

    private static native void bind(Class<?> type, String name);

    @SuppressWarnings("restricted") // The host grants native access, as docs/java.md describes.
    private static void load() {
        String chosen = System.getProperty("veilfit.library");
        if (chosen != null) {
            System.load(Path.of(chosen).toAbsolutePath().toString());
            return;
        }
        try {
            System.loadLibrary(NAME);
        } catch (UnsatisfiedLinkError notInstalled) {
            Path folder = Path.of(System.getProperty("veilfit.tmpdir", System.getProperty("java.io.tmpdir")));
            try {
                loadFromJar(folder.toAbsolutePath());
            } catch (IOException | UnsatisfiedLinkError cause) {
                var error = new UnsatisfiedLinkError("veilfit cannot load its native library through " + folder + " ("
                        + cause + "); set -Dveilfit.tmpdir to a folder that may be written and executed, or "
                        + "-Dveilfit.library to the library's file");
                error.addSuppressed(notInstalled);
                error.initCause(cause);
                throw error;
            }
        }
    }

    /** The copy has a name of its own, because a JVM gives one file to one class loader only. */
    @SuppressWarnings("restricted")
    private static void loadFromJar(Path folder) throws IOException {
        String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
        String file = System.mapLibraryName(NAME);
        try (InputStream packed = Native.class.getResourceAsStream("/META-INF/native/" + platform + "/" + file)) {
            if (packed == null) {
                throw new UnsatisfiedLinkError("this jar has no library for " + platform);
            }
            Path copy = Files.createTempFile(folder, null, "-" + file);
            try {
                try (OutputStream out = Files.newOutputStream(copy)) {
                    packed.transferTo(out);
                }
                System.load(copy.toString());
            } finally {
                Files.delete(copy);
            }
        }
    }
}
