// Logistic regression on encrypted rows. Part of veilfit.hpp.
#ifndef VEILFIT_LOGISTIC_HPP
#define VEILFIT_LOGISTIC_HPP

#include "protocols.hpp"
#include "table.hpp"

namespace veilfit {

/// The store's uploads of rows, each under its owner's key.
struct LogisticCollection : Handle<veilfit_logistic_collection, veilfit_logistic_collection_free> {
    using Handle::Handle;
    LogisticCollection(const PublicKey &key, const TableSchema &schema)
        : LogisticCollection(
              detail::make<LogisticCollection>(veilfit_logistic_collection_new, key.get(), schema.get())) {}
    static LogisticCollection load(const PublicKey &key, ByteSpan bytes) {
        return detail::make<LogisticCollection>(veilfit_logistic_collection_load, key.get(), bytes.data(),
                                                bytes.size());
    }

    LogisticCollection clone() const {
        return detail::make<LogisticCollection>(veilfit_logistic_collection_clone, get());
    }
    UploadId add(const Roster &roster, ByteSpan upload) {
        return detail::upload_id(veilfit_logistic_collection_add, get(), roster, upload);
    }
    void withdraw(const UploadId &name) {
        detail::check(veilfit_logistic_collection_withdraw(get(), detail::c_str(name.owner), detail::c_str(name.id)));
    }
    UploadId apply_withdrawal(const Roster &roster, ByteSpan withdrawal) {
        return detail::upload_id(veilfit_logistic_collection_apply_withdrawal, get(), roster, withdrawal);
    }
    std::vector<UploadId> uploads() const { return detail::upload_ids(veilfit_logistic_collection_uploads, get()); }
    size_t rows() const { return detail::value<size_t>(veilfit_logistic_collection_rows, get()); }
    TableSchema schema() const { return detail::make<TableSchema>(veilfit_logistic_collection_schema, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_logistic_collection_save, get()); }
};

/// The settings of a training run. With 0 `iterations`, it goes on until it converges.
struct LogisticOptions {
    double c = 1;
    size_t iterations = 0;
};

/// What training leaves at the store: the model under the shared key, and a copy for each recipient under its own.
struct EncryptedLogisticModel : Handle<veilfit_encrypted_logistic_model, veilfit_encrypted_logistic_model_free> {
    using Handle::Handle;
    static EncryptedLogisticModel load(const PublicKey &key, ByteSpan bytes) {
        return detail::make<EncryptedLogisticModel>(veilfit_encrypted_logistic_model_load, key.get(), bytes.data(),
                                                    bytes.size());
    }

    Bytes delivery(const std::string &recipient) const {
        return detail::make<Bytes>(veilfit_encrypted_logistic_model_delivery, get(), detail::c_str(recipient));
    }
    TableSchema schema() const { return detail::make<TableSchema>(veilfit_encrypted_logistic_model_schema, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_encrypted_logistic_model_save, get()); }
};

/// A recipient's model, in the clear. It applies to raw values.
struct LogisticModel : Handle<veilfit_logistic_model, veilfit_logistic_model_free> {
    using Handle::Handle;
    static LogisticModel from_json(std::string_view json) {
        return detail::make<LogisticModel>(veilfit_logistic_model_from_json, json.data(), json.size());
    }

    /// Each row's likeliest label, as a place in `TableSchema::labels`.
    std::vector<size_t> predict(const Rows &asked) const {
        return detail::array<size_t>(asked.size(), veilfit_logistic_model_predict, get(), asked.get());
    }
    /// For each row in turn, the probability of each label.
    std::vector<double> probabilities(const Rows &asked) const {
        size_t count = asked.size() * schema().labels().size();
        return detail::array<double>(count, veilfit_logistic_model_probabilities, get(), asked.get());
    }
    TableSchema schema() const { return detail::make<TableSchema>(veilfit_logistic_model_schema, get()); }
    size_t rows() const { return detail::value<size_t>(veilfit_logistic_model_rows, get()); }
    double gradient_norm() const { return detail::value<double>(veilfit_logistic_model_gradient_norm, get()); }
    std::string to_json() const { return detail::strings(veilfit_logistic_model_to_json, get())[0]; }
};

inline Bytes logistic_upload(const Owner &owner, const std::string &id, const Rows &rows) {
    return detail::make<Bytes>(veilfit_owner_logistic_upload, owner.get(), detail::c_str(id), rows.get());
}

inline TaskOf<EncryptedLogisticModel> train_logistic(const Store &store, const LogisticCollection &collection,
                                                     const std::string &run, Span<std::string> recipients,
                                                     const LogisticOptions &options = {}) {
    return detail::start<EncryptedLogisticModel>(
        veilfit_task_take_encrypted_logistic_model, veilfit_store_train_logistic, store.get(), collection.get(),
        detail::c_str(run), detail::c_strs(recipients).data(), recipients.size(), options.c, options.iterations);
}

inline LogisticModel logistic_model(const Owner &owner, const TableSchema &schema, const std::string &run,
                                    ByteSpan delivery) {
    return detail::make<LogisticModel>(veilfit_owner_logistic_model, owner.get(), schema.get(), detail::c_str(run),
                                       delivery.data(), delivery.size());
}

inline Bytes logistic_query(const Owner &owner, const Rows &rows) {
    return detail::make<Bytes>(veilfit_owner_logistic_query, owner.get(), rows.get());
}

inline TaskOf<Bytes> classify_logistic(const Store &store, const EncryptedLogisticModel &model, ByteSpan query) {
    return detail::start<Bytes>(veilfit_task_take_bytes, veilfit_store_classify_logistic, store.get(), model.get(),
                                query.data(), query.size());
}

/// The label of each of the query's `count` rows, as a place in `TableSchema::labels`.
inline std::vector<size_t> logistic_labels(const Owner &owner, ByteSpan query, ByteSpan answer, size_t count) {
    return detail::array<size_t>(count, veilfit_owner_logistic_labels, owner.get(), query.data(), query.size(),
                                 answer.data(), answer.size());
}

/// The same by name. Any schema but the query's is refused.
inline std::vector<std::string> logistic_label_names(const Owner &owner, const TableSchema &schema, ByteSpan query,
                                                     ByteSpan answer) {
    return detail::strings(veilfit_owner_logistic_label_names, owner.get(), schema.get(), query.data(), query.size(),
                           answer.data(), answer.size());
}

} // namespace veilfit

#endif
