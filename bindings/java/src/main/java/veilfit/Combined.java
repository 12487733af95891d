package veilfit;

import java.util.Arrays;
import java.util.List;

/**
 * What {@link PublicKey#combine} found. Closing it closes the plaintexts.
 *
 * @param plaintexts the vector's values
 * @param faulty the indices of holders whose partial decryptions proved wrong, and were replaced by spare ones
 */
public record Combined(Plaintexts plaintexts, List<Integer> faulty) implements AutoCloseable {
    private Combined(Plaintexts plaintexts, int[] faulty) {
        this(plaintexts, Arrays.stream(faulty).boxed().toList());
    }

    @Override
    public void close() {
        plaintexts.close();
    }
}
