/* The table schema, and rows checked against it. */
#include <math.h>

#include "support.h"

static const char CLINIC[] = "{\"labels\": [\"well\", \"ill\"], \"columns\": ["
                             "{\"name\": \"heat\", \"min\": 30, \"max\": 45, \"decimals\": 1},"
                             "{\"name\": \"cough\", \"categories\": [\"none\", \"dry\"]}]}";

TEST(a_table_schema_is_the_same_from_columns_and_from_json) {
    veilfit_column *heat = NEW(column, column_numeric, "heat", NEW(range, range_parse, "30", "45", 1), false);
    veilfit_column *cough = NEW(column, column_categorical, "cough", TEXTS("none", "dry"));
    veilfit_table_schema *schema =
        NEW(table_schema, table_schema_new, ARRAY(const veilfit_column *, heat, cough), TEXTS("well", "ill"));
    const char *json = veilfit_strings_get(NEW(strings, table_schema_to_json, schema), 0);
    const char *sources[] = {CLINIC, json};
    for (int i = 0; i < 2; i++) {
        veilfit_table_schema *read = NEW(table_schema, table_schema_from_json, sources[i], strlen(sources[i]));
        CHECK(same_bytes(NEW(bytes, table_schema_save, read), NEW(bytes, table_schema_save, schema)));
    }

    veilfit_column *clipping = NEW(column, column_clipping, heat);
    veilfit_table_schema *clipped =
        NEW(table_schema, table_schema_new, ARRAY(const veilfit_column *, clipping), TEXTS("ill"));
    CHECK(strstr(veilfit_strings_get(NEW(strings, table_schema_to_json, clipped), 0), "\"clip\": true"));

    schema = RELOADED(table_schema, schema);
    CHECK(are_texts(NEW(strings, table_schema_labels, schema), TEXTS("ill", "well")));
    CHECK(are_texts(NEW(strings, table_schema_columns, schema), TEXTS("heat", "cough")));
    CHECK(are_texts(NEW(strings, table_schema_categories, schema, 1), TEXTS("none", "dry")));
    CHECK(are_texts(NEW(strings, range_bounds, NEW(range, table_schema_range, schema, 0)), TEXTS("30.0", "45.0")));
    CHECK(veilfit_strings_len(NEW(strings, table_schema_categories, schema, 0)) == 0);
    CHECK(NEW(range, table_schema_range, schema, 1) == NULL);

    veilfit_strings *none;
    REFUSED(INVALID_ARGUMENT, "no column at position 2", veilfit_table_schema_categories(schema, 2, &none));
    REFUSED(INVALID_ARGUMENT, "named twice",
            veilfit_table_schema_new(ARRAY(const veilfit_column *, heat, heat), TEXTS("a"), &schema));
    REFUSED(FORMAT, "in the JSON", veilfit_table_schema_from_json(CLINIC, sizeof CLINIC - 2, &schema));
}

TEST(a_batch_of_rows_is_added_whole_or_not_at_all) {
    veilfit_rows *rows = NEW(rows, rows_new, NEW(table_schema, table_schema_from_json, CLINIC, sizeof CLINIC - 1));
    OK(veilfit_rows_add_text(rows, TEXTS("36.6", "none", "", "dry"), TEXTS("well", "ill")));
    OK(veilfit_rows_add_double(rows, ARRAY(double, 39.123, NAN), TEXTS("ill")));

    const veilfit_error *error = REFUSED(RANGE, "row 5, column \"heat\"",
                                         veilfit_rows_add_double(rows, ARRAY(double, 37, 0, 46, 0), TEXTS("ill", "ill")));
    CHECK(veilfit_error_index(error) == 4);
    REFUSED(RANGE, "column \"cough\"", veilfit_rows_add_text(rows, TEXTS("37", "wet"), TEXTS("ill")));
    REFUSED(INVALID_ARGUMENT, "whole number of rows", veilfit_rows_add_text(rows, TEXTS("37"), TEXTS("ill")));
    REFUSED(INVALID_ARGUMENT, "2 labels for 1 rows", veilfit_rows_add_text(rows, TEXTS("37", ""), TEXTS("ill", "ill")));
    REFUSED(INVALID_ARGUMENT, "every row", veilfit_rows_add_text(rows, TEXTS("37", "wet"), NULL, 0));
    CHECK(GET(size_t, rows_len, rows) == 3);

    OK(veilfit_rows_clear(rows));
    OK(veilfit_rows_add_text(rows, TEXTS("37", "wet"), NULL, 0));
    CHECK(GET(size_t, rows_len, rows) == 1);
}
