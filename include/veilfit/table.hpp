// Tables, as the table learners take them. Part of veilfit.hpp.
#ifndef VEILFIT_TABLE_HPP
#define VEILFIT_TABLE_HPP

#include "paillier.hpp"

namespace veilfit {

/// A named column of numbers or of categories.
struct Column : Handle<veilfit_column, veilfit_column_free> {
    using Handle::Handle;
    static Column numeric(const std::string &name, const Range &range, bool rounds = false) {
        return detail::make<Column>(veilfit_column_numeric, detail::c_str(name), range.get(), rounds);
    }
    static Column categorical(const std::string &name, Span<std::string> categories) {
        return detail::make<Column>(veilfit_column_categorical, detail::c_str(name), detail::c_strs(categories).data(),
                                    categories.size());
    }
    /// The same numeric column, but a number outside its range counts as the nearer end of it.
    Column clipping() const { return detail::make<Column>(veilfit_column_clipping, get()); }
};

/// The public columns and labels of a table.
struct TableSchema : Handle<veilfit_table_schema, veilfit_table_schema_free> {
    using Handle::Handle;
    TableSchema(Span<Column> columns, Span<std::string> labels)
        : TableSchema(detail::make<TableSchema>(veilfit_table_schema_new, detail::handles(columns).data(),
                                                columns.size(), detail::c_strs(labels).data(), labels.size())) {}
    static TableSchema from_json(std::string_view json) {
        return detail::make<TableSchema>(veilfit_table_schema_from_json, json.data(), json.size());
    }
    static TableSchema load(ByteSpan bytes) {
        return detail::make<TableSchema>(veilfit_table_schema_load, bytes.data(), bytes.size());
    }

    std::string to_json() const { return detail::strings(veilfit_table_schema_to_json, get())[0]; }
    std::vector<std::string> labels() const { return detail::strings(veilfit_table_schema_labels, get()); }
    std::vector<std::string> columns() const { return detail::strings(veilfit_table_schema_columns, get()); }
    std::vector<std::string> categories(size_t column) const {
        return detail::strings(veilfit_table_schema_categories, get(), column);
    }
    /// Absent for a categorical column.
    std::optional<Range> range(size_t column) const {
        return detail::maybe(detail::make<Range>(veilfit_table_schema_range, get(), column));
    }
    Bytes save() const { return detail::make<Bytes>(veilfit_table_schema_save, get()); }
};

/// Rows to train on, each with a label, or rows to predict, without. Cells come row after row.
struct Rows : Handle<veilfit_rows, veilfit_rows_free> {
    using Handle::Handle;
    explicit Rows(const TableSchema &schema) : Rows(detail::make<Rows>(veilfit_rows_new, schema.get())) {}

    void add_text(Span<std::string> cells, Span<std::string> labels = {}) {
        detail::check(veilfit_rows_add_text(get(), detail::c_strs(cells).data(), cells.size(),
                                            detail::c_strs(labels).data(), labels.size()));
    }
    void add_double(Span<double> cells, Span<std::string> labels = {}) {
        detail::check(
            veilfit_rows_add_double(get(), cells.data(), cells.size(), detail::c_strs(labels).data(), labels.size()));
    }
    void clear() { detail::check(veilfit_rows_clear(get())); }
    size_t size() const { return detail::value<size_t>(veilfit_rows_len, get()); }
};

} // namespace veilfit

#endif
