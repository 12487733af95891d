package veilfit;

/** One value of a row. */
public sealed interface Cell {
    /** No value. */
    record Empty() implements Cell {}

    /** A number, in its column's steps: with two decimals, 1.5 is 150. */
    record Number(long steps) implements Cell {}

    /** A category, by its position in the column. */
    record Category(int position) implements Cell {}

    /** A category that the schema lacks. Only a row without a label can hold one. */
    record Unknown() implements Cell {}
}
