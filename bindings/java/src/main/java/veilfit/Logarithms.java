package veilfit;

import java.util.Optional;

/**
 * What {@link Store#ln} gives. Closing it closes both vectors.
 *
 * @param values ln x to within 2<sup>-20</sup>, with 8 decimals; 0 where x is not positive
 * @param wasPositive 1 where x is positive and 0 elsewhere; absent if the declared range is all positive
 */
public record Logarithms(Ciphertexts values, Optional<Ciphertexts> wasPositive) implements AutoCloseable {
    private Logarithms(Ciphertexts values, Ciphertexts wasPositive) {
        this(values, Optional.ofNullable(wasPositive));
    }

    @Override
    public void close() {
        values.close();
        wasPositive.ifPresent(Ciphertexts::close);
    }
}
