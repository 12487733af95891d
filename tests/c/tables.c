/* Table schemas and rows. */
#include <math.h>

#include "support.h"

static veilfit_table_schema *new_schema(void) {
    const veilfit_column *columns[] = {
        NEW(column, column_numeric, "heat", NEW(range, range_parse, "30", "45", 1), false),
        NEW(column, column_categorical, "cough", TEXTS("wet", "dry"))};
    return NEW(table_schema, table_schema_new, columns, 2, TEXTS("well", "ill"));
}

TEST(a_table_schema_survives_json_and_saving) {
    const char *json = veilfit_strings_get(NEW(strings, table_schema_to_json, new_schema()), 0);
    veilfit_table_schema *schema =
        RELOADED(table_schema, NEW(table_schema, table_schema_from_json, json, strlen(json)));
    CHECK(are_texts(NEW(strings, table_schema_labels, schema), TEXTS("ill", "well")));
    CHECK(are_texts(NEW(strings, table_schema_columns, schema), TEXTS("heat", "cough")));
    CHECK(are_texts(NEW(strings, table_schema_categories, schema, 1), TEXTS("wet", "dry")));
    CHECK(are_texts(NEW(strings, range_bounds, NEW(range, table_schema_range, schema, 0)), TEXTS("30.0", "45.0")));
    CHECK(!NEW(range, table_schema_range, schema, 1));
    veilfit_range *out;
    REFUSED(INVALID_ARGUMENT, "no column", veilfit_table_schema_range(schema, 2, &out));
}

TEST(a_batch_of_rows_is_added_whole_or_not_at_all) {
    veilfit_rows *rows = NEW(rows, rows_new, new_schema());
    OK(veilfit_rows_add_text(rows, TEXTS("39.5", "dry"), TEXTS("ill")));
    OK(veilfit_rows_add_double(rows, ARRAY(double, 36.6, NAN), TEXTS("well")));
    REFUSED(INVALID_ARGUMENT, "whole number of rows", veilfit_rows_add_double(rows, ARRAY(double, 36.6), NULL, 0));
    REFUSED(RANGE, "heat", veilfit_rows_add_text(rows, TEXTS("37", "wet", "99", "wet"), TEXTS("well", "ill")));
    CHECK(GET(size_t, rows_len, rows) == 2);
    OK(veilfit_rows_clear(rows));
    CHECK(GET(size_t, rows_len, rows) == 0);
}
