import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.LongStream;
import veilfit.Ciphertexts;
import veilfit.KeyShare;
import veilfit.Plaintexts;
import veilfit.PublicKey;
import veilfit.Range;
import veilfit.SecretKey;
import veilfit.Veilfit;

/** Times the same calls from Java and from bench.c, in turns, by the calling thread's CPU time. */
final class Bench {
    private static final int ROUNDS = 31;
    private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    private final SecretKey secret = SecretKey.generate(2048);
    private final PublicKey key = secret.publicKey();
    private final KeyShare share = secret.split(2, 2).get(0);
    private final Range range = Range.of(Integer.MIN_VALUE, Integer.MAX_VALUE);
    private final Process c;

    private Bench(String program) throws IOException {
        c = new ProcessBuilder(program).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    }

    /** Takes the path of the compiled bench.c. */
    public static void main(String[] arguments) throws IOException {
        Veilfit.setThreads(1);
        Bench bench = new Bench(arguments[0]);
        System.out.printf("Microseconds a call, median of %d rounds; 2048 bits, one thread, kernel %s%n",
                ROUNDS, Veilfit.kernelName());
        System.out.printf("%-8s%7s%12s%12s%10s%8s%n", "call", "values", "C", "Java", "added", "ratio");
        for (String name : new String[] {"size", "convert", "add"}) {
            bench.compare(name, 1, 5000);
        }
        for (String name : new String[] {"encrypt", "decrypt", "partial", "times"}) {
            bench.compare(name, 1024, 1);
        }
        for (String name : new String[] {"convert", "add", "save", "load"}) {
            bench.compare(name, 1024, 20);
        }
        bench.c.getOutputStream().close();
    }

    private void compare(String name, int size, int calls) throws IOException {
        Runnable call = operation(name, size);
        double[] inC = new double[ROUNDS];
        double[] inJava = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            new PrintStream(c.getOutputStream(), true).println(name + " " + size + " " + calls);
            inC[round] = Long.parseLong(c.inputReader().readLine()) / 1e3 / calls;
            long start = CLOCK.getCurrentThreadCpuTime();
            for (int done = 0; done < calls; done++) {
                call.run();
            }
            inJava[round] = (CLOCK.getCurrentThreadCpuTime() - start) / 1e3 / calls;
        }
        double base = median(inC);
        double ours = median(inJava);
        System.out.printf(Locale.ROOT, "%-8s%7d%12.2f%12.2f%10.2f%8.3f%n",
                name, size, base, ours, ours - base, ours / base);
    }

    private Runnable operation(String name, int size) {
        long[] values = LongStream.range(0, size).toArray();
        Plaintexts plain = Plaintexts.of(range, values);
        Ciphertexts x = key.encrypt(plain);
        byte[] saved = x.toBytes();
        return switch (name) {
            case "size" -> x::size;
            case "convert" -> () -> Plaintexts.of(range, values).close();
            case "encrypt" -> () -> {
                try (Plaintexts input = Plaintexts.of(range, values)) {
                    key.encrypt(input).close();
                }
            };
            case "decrypt" -> () -> {
                try (Plaintexts result = secret.decrypt(x)) {
                    result.toLongs();
                }
            };
            case "partial" -> () -> share.partial(x).close();
            case "add" -> () -> x.add(x).close();
            case "times" -> () -> x.times(plain).close();
            case "save" -> x::toBytes;
            case "load" -> () -> Ciphertexts.fromBytes(key, saved).close();
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static double median(double[] times) {
        return Arrays.stream(times).sorted().toArray()[times.length / 2];
    }
}
