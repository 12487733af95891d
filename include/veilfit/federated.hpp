// Secure sum, and naive Bayes across organisations. Part of veilfit.hpp.
#ifndef VEILFIT_FEDERATED_HPP
#define VEILFIT_FEDERATED_HPP

#include "protocols.hpp"
#include "table.hpp"

namespace veilfit {

/// The server and the organisations of a secure sum, with their identities and keys.
struct Federation : Handle<veilfit_federation, veilfit_federation_free> {
    using Handle::Handle;
    Federation(const std::string &server, const PublicIdentity &identity)
        : Federation(detail::make<Federation>(veilfit_federation_new, detail::c_str(server), identity.get())) {}
    static Federation load(ByteSpan bytes) {
        return detail::make<Federation>(veilfit_federation_load, bytes.data(), bytes.size());
    }

    void add(const std::string &name, const PublicIdentity &identity, const PublicKey &key) {
        detail::check(veilfit_federation_add(get(), detail::c_str(name), identity.get(), key.get()));
    }
    /// The server's, then the organisations'.
    std::vector<std::string> names() const { return detail::strings(veilfit_federation_names, get()); }
    PublicIdentity identity(const std::string &name) const {
        return detail::make<PublicIdentity>(veilfit_federation_identity, get(), detail::c_str(name));
    }
    PublicKey key(const std::string &name) const {
        return detail::make<PublicKey>(veilfit_federation_key, get(), detail::c_str(name));
    }
    Bytes save() const { return detail::make<Bytes>(veilfit_federation_save, get()); }
};

/// The sums that naive Bayes needs of one organisation's rows.
struct BayesTally : Handle<veilfit_bayes_tally, veilfit_bayes_tally_free> {
    using Handle::Handle;
    explicit BayesTally(const TableSchema &schema)
        : BayesTally(detail::make<BayesTally>(veilfit_bayes_tally_new, schema.get())) {}

    void add(const Rows &batch) { detail::check(veilfit_bayes_tally_add(get(), batch.get())); }
    uint64_t rows() const { return detail::value<uint64_t>(veilfit_bayes_tally_rows, get()); }
};

/// A naive Bayes classifier in the clear.
struct BayesModel : Handle<veilfit_bayes_model, veilfit_bayes_model_free> {
    using Handle::Handle;
    static BayesModel from_json(std::string_view json) {
        return detail::make<BayesModel>(veilfit_bayes_model_from_json, json.data(), json.size());
    }

    TableSchema schema() const { return detail::make<TableSchema>(veilfit_bayes_model_schema, get()); }
    /// The likeliest label of each row, as a place in `TableSchema::labels`.
    std::vector<size_t> predict(const Rows &rows) const {
        return detail::array<size_t>(rows.size(), veilfit_bayes_model_predict, get(), rows.get());
    }
    /// For each row in turn, the probability of each label.
    std::vector<double> probabilities(const Rows &rows) const {
        const size_t count = rows.size() * schema().labels().size();
        return detail::array<double>(count, veilfit_bayes_model_probabilities, get(), rows.get());
    }
    std::string to_json() const { return detail::strings(veilfit_bayes_model_to_json, get())[0]; }
};

/// One organisation of a federation, with its secrets.
struct Organisation : Handle<veilfit_organisation, veilfit_organisation_free> {
    using Handle::Handle;
    Organisation(const Identity &identity, const SecretKey &key, const Federation &federation)
        : Organisation(
              detail::make<Organisation>(veilfit_organisation_new, identity.get(), key.get(), federation.get())) {}

    std::string name() const { return detail::strings(veilfit_organisation_name, get())[0]; }
    TaskOf<Plaintexts> sum(const Plaintexts &values) const {
        return detail::start<Plaintexts>(veilfit_task_take_sum, veilfit_organisation_sum, get(), values.get());
    }
    TaskOf<BayesModel> train_bayes(const BayesTally &tally) const {
        return detail::start<BayesModel>(veilfit_task_take_bayes_model, veilfit_organisation_train_bayes, get(),
                                         tally.get());
    }
};

/// The server of a federation.
struct Aggregator : Handle<veilfit_aggregator, veilfit_aggregator_free> {
    using Handle::Handle;
    Aggregator(const Identity &identity, const Federation &federation)
        : Aggregator(detail::make<Aggregator>(veilfit_aggregator_new, identity.get(), federation.get())) {}

    TaskOf<Plaintexts> sum(const Range &range, size_t count) const {
        return detail::start<Plaintexts>(veilfit_task_take_sum, veilfit_aggregator_sum, get(), range.get(), count);
    }
    TaskOf<BayesModel> train_bayes(const TableSchema &schema) const {
        return detail::start<BayesModel>(veilfit_task_take_bayes_model, veilfit_aggregator_train_bayes, get(),
                                         schema.get());
    }
};

} // namespace veilfit

#endif
