package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import veilfit.VeilfitException.InvalidArgument;
import veilfit.VeilfitException.OutOfRange;

class TableTest {
    private final Column temperature = Column.numeric("temperature", Range.parse("30", "45", 1), false);
    private final Column cough = Column.categorical("cough", List.of("none", "dry", "wet"));
    private final TableSchema schema = TableSchema.create(List.of(temperature, cough), List.of("ill", "healthy"));

    @Test
    void aSchemaIsTheSameInEveryForm() {
        assertEquals(schema, TableSchema.fromJson("""
                {"labels": ["healthy", "ill"], "columns": [
                    {"name": "temperature", "min": 30, "max": 45, "decimals": 1},
                    {"name": "cough", "categories": ["none", "dry", "wet"]}]}"""));
        assertEquals(schema, TableSchema.fromBytes(TableSchema.fromJson(schema.toJson()).toBytes()));
        assertNotEquals(schema, TableSchema.create(List.of(cough), schema.labels()));
        assertEquals(List.of(temperature, cough), schema.columns());
        assertEquals(List.of("healthy", "ill"), schema.labels());
    }

    @Test
    void columnsDescribeThemselves() {
        assertEquals(List.of(300L, 450L, false), List.of(temperature.min(), temperature.max(), temperature.rounds()));
        assertEquals(List.of("cough", Optional.empty()), List.of(cough.name(), cough.range()));
        assertEquals(List.of("none", "dry", "wet"), cough.categories());
        assertEquals(new Cell.Number(366), Column.numeric("t", temperature.range().orElseThrow(), true).parse("36.64"));
        assertThrows(OutOfRange.class, () -> temperature.parse("36.64"));
        assertEquals(new Cell.Number(450), temperature.clipping().parse("99"));
        assertEquals(List.of(false, true), List.of(temperature.clips(), temperature.clipping().clips()));
        assertEquals(Optional.of(Range.parse("0", "100", 1)), Column.covering("x", List.of("2.5", "42"), 9).range());
    }

    @Test
    void rowsAreCheckedAgainstTheSchema() {
        try (Rows rows = Rows.create(schema); Rows questions = rows.copy()) {
            rows.add(new String[] {" 38.5", "wet"}, "ill");
            rows.add(new double[] {Double.NaN, 0}, "healthy");
            var error = refused(OutOfRange.class, "temperature", () -> rows.add(new double[] {99, 0}, "ill"));
            assertEquals(OptionalInt.of(2), error.index());
            assertEquals(List.of(new Cell.Number(385), new Cell.Category(2)), rows.row(0));
            assertEquals(List.of(new Cell.Empty(), new Cell.Category(0)), rows.row(1));
            assertArrayEquals(new int[] {1, 0}, rows.labels());
            rows.truncate(1);
            refused(InvalidArgument.class, "no row 1", () -> rows.row(1));

            questions.add(new String[] {"", "barking"});
            questions.add(new double[] {Double.NaN, -1});
            assertEquals(List.of(new Cell.Empty(), new Cell.Unknown()), questions.row(0));
            assertEquals(questions.row(0), questions.row(1));
            questions.clear();
            assertEquals(List.of(1, 0, schema), List.of(rows.size(), questions.size(), questions.schema()));
        }
    }
}
