// The k nearest neighbours, between a client and a model owner. Part of veilfit.hpp.
#ifndef VEILFIT_KNN_HPP
#define VEILFIT_KNN_HPP

#include "protocols.hpp"
#include "table.hpp"

namespace veilfit {

/// The names by which the two sides' tasks know each other.
inline constexpr const char *knn_client = "client", *knn_owner = "model owner";

/// A model owner's training set, prepared for any number of clients.
struct KnnModel : Handle<veilfit_knn_model, veilfit_knn_model_free> {
    using Handle::Handle;
    KnnModel(const Rows &rows, size_t k) : KnnModel(detail::make<KnnModel>(veilfit_knn_model_new, rows.get(), k)) {}
    static KnnModel load(const Identity &owner, ByteSpan bytes) {
        return detail::make<KnnModel>(veilfit_knn_model_load, owner.get(), bytes.data(), bytes.size());
    }

    TableSchema schema() const { return detail::make<TableSchema>(veilfit_knn_model_schema, get()); }
    size_t rows() const { return detail::value<size_t>(veilfit_knn_model_rows, get()); }
    size_t k() const { return detail::value<size_t>(veilfit_knn_model_k, get()); }
    Task serve(const Identity &owner, const PublicIdentity &client) const {
        return detail::make<Task>(veilfit_knn_model_serve, get(), owner.get(), client.get());
    }
    Bytes save(const Identity &owner) const { return detail::make<Bytes>(veilfit_knn_model_save, get(), owner.get()); }
};

/// A client's end of its link to one model owner. It runs one task at a time.
struct KnnClient : Handle<veilfit_knn_client, veilfit_knn_client_free> {
    using Handle::Handle;
    KnnClient(const Identity &identity, const PublicIdentity &owner, const TableSchema &schema)
        : KnnClient(detail::make<KnnClient>(veilfit_knn_client_new, identity.get(), owner.get(), schema.get())) {}

    /// Each row's label, as a place in `TableSchema::labels`.
    TaskOf<std::vector<size_t>> classify(const Rows &queries) const {
        auto take = [count = queries.size()](veilfit_task *task) {
            return detail::array<size_t>(count, veilfit_task_take_knn_labels, task);
        };
        return {detail::make<Task>(veilfit_knn_client_classify, get(), queries.get()), take};
    }
};

} // namespace veilfit

#endif
