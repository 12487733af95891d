// Table schemas and rows.
#include "support.hpp"

TEST(a_schema_checks_rows) {
    TableSchema made(
        {Column::numeric("heat", Range::parse("30", "45", 1)), Column::categorical("cough", {"wet", "dry"})},
        {"well", "ill"});
    auto schema = TableSchema::load(TableSchema::from_json(made.to_json()).save());
    CHECK(schema.labels() == Texts{"ill", "well"} && schema.columns() == Texts{"heat", "cough"});
    CHECK(schema.range(0).value().bounds().second == "45.0" && !schema.range(1));
    CHECK(schema.categories(1) == Texts{"wet", "dry"});

    Rows rows(schema);
    rows.add_text({"39.5", "dry"}, {"ill"});
    rows.add_double({36.6, 0}, {"well"});
    CHECK(refused(VEILFIT_ERROR_RANGE, [&] { rows.add_text({"99", "dry"}, {"ill"}); }).index() == 2u &&
          rows.size() == 2);
    rows.clear();
    CHECK(rows.size() == 0);

    TableSchema clipped({Column::numeric("heat", Range::parse("30", "45", 1)).clipping()}, {"ill"});
    CHECK(clipped.to_json().contains("\"clip\": true"));
}
