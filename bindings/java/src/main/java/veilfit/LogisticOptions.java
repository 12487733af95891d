package veilfit;

/**
 * The settings of a training run. They are public.
 *
 * @param c the inverse of the regularisation's strength, from 0.0001 to 10000
 * @param iterations an exact number of steps, at most 100, or 0 to go on until training converges
 */
public record LogisticOptions(double c, int iterations) {
    /** C is 1, and the library chooses the number of iterations. */
    public static final LogisticOptions DEFAULT = new LogisticOptions(1, 0);
}
