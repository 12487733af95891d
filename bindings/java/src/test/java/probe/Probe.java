package probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import veilfit.Veilfit;

/** Prints the library's module, and the file that its native half was loaded from. */
public final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws IOException {
        Veilfit.version();
        System.out.println(Veilfit.class.getModule().getName());
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.matches(".*veilfit[^/]*\\.so.*"))
                .findFirst()
                .ifPresent(line -> System.out.println(line.substring(line.indexOf('/'))));
    }
}
