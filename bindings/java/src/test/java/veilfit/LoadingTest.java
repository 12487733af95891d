package veilfit;

import static org.junit.jupiter.api.Assertions.*;

import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Where the native library comes from, as a new JVM's memory map shows. */
@EnabledOnOs(OS.LINUX)
class LoadingTest {
    private static final String JAR = System.getProperty("jar");
    private static final String FILE = "libveilfit_jni.so";

    @TempDir
    static Path installed;

    @TempDir
    Path folder;

    @BeforeAll
    static void install() throws IOException {
        try (JarFile jar = new JarFile(JAR)) {
            var entry = jar.getEntry("META-INF/native/Linux-" + System.getProperty("os.arch") + "/" + FILE);
            Files.copy(jar.getInputStream(entry), installed.resolve(FILE));
        }
    }

    private static String java(String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(List.of("--module-path", JAR, "--add-modules", "veilfit", "--enable-native-access=veilfit"));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", "target/test-classes", "probe.Probe"));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new String(process.getInputStream().readAllBytes()).strip();
    }

    @Test
    void thePropertyComesFirst() throws Exception {
        Path chosen = Files.copy(installed.resolve(FILE), folder.resolve("veilfit-chosen.so"));
        assertEquals("veilfit\n" + chosen, java("-Dveilfit.library=" + chosen, "-Djava.library.path=" + installed));
        String missing = java("-Dveilfit.library=" + folder.resolve("missing.so"));
        assertTrue(missing.contains("UnsatisfiedLinkError") && missing.contains("missing.so"), missing);
    }

    @Test
    void theLibraryPathComesNext() throws Exception {
        assertEquals("veilfit\n" + installed.resolve(FILE), java("-Djava.library.path=" + installed));
    }

    @Test
    void theJarsCopyComesLastAndIsUnlinked() throws Exception {
        String output = java("-Dveilfit.tmpdir=" + folder);
        assertTrue(output.startsWith("veilfit\n" + folder + "/") && output.endsWith(FILE + " (deleted)"), output);
        assertArrayEquals(new String[0], folder.toFile().list());
    }

    @Test
    void anUnusableFolderIsExplained() throws Exception {
        String output = java("-Djava.io.tmpdir=" + folder.resolve("absent"));
        assertTrue(output.contains("absent") && output.contains("set -Dveilfit.tmpdir"), output);
    }

    @Test
    void classLoadersEachGetACopyAndCanBeCollected() throws Exception {
        List<WeakReference<ClassLoader>> loaders = List.of(useInNewLoader(), useInNewLoader());
        Support.collectUntil(() -> loaders.stream().allMatch(loader -> loader.refersTo(null)));
    }

    private static WeakReference<ClassLoader> useInNewLoader() throws Exception {
        URL[] path = {new File(JAR).toURI().toURL()};
        try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Method of = loader.loadClass("veilfit.Range").getMethod("of", long.class, long.class);
            Object range = of.invoke(null, 1, 2);
            assertSame(loader, range.getClass().getClassLoader());
            assertEquals(Range.of(1, 2).toString(), range.toString());
            // The thread's context loader has classes of the same names.
            Throwable refusal = assertThrows(InvocationTargetException.class, () -> of.invoke(null, 2, 1)).getCause();
            assertSame(loader, refusal.getClass().getClassLoader());
            return new WeakReference<>(loader);
        }
    }
}
