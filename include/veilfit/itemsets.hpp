// Frequent itemsets over encrypted baskets. Part of veilfit.hpp.
#ifndef VEILFIT_ITEMSETS_HPP
#define VEILFIT_ITEMSETS_HPP

#include "protocols.hpp"

namespace veilfit {

/// The public list of items.
struct BasketSchema : Handle<veilfit_basket_schema, veilfit_basket_schema_free> {
    using Handle::Handle;
    explicit BasketSchema(Span<std::string> items)
        : BasketSchema(
              detail::make<BasketSchema>(veilfit_basket_schema_new, detail::c_strs(items).data(), items.size())) {}
    static BasketSchema load(ByteSpan bytes) {
        return detail::make<BasketSchema>(veilfit_basket_schema_load, bytes.data(), bytes.size());
    }

    std::vector<std::string> items() const { return detail::strings(veilfit_basket_schema_items, get()); }
    size_t max_baskets() const { return detail::value<size_t>(veilfit_basket_schema_max_baskets, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_basket_schema_save, get()); }
};

/// An owner's baskets, in the clear.
struct Baskets : Handle<veilfit_baskets, veilfit_baskets_free> {
    using Handle::Handle;
    explicit Baskets(const BasketSchema &schema) : Baskets(detail::make<Baskets>(veilfit_baskets_new, schema.get())) {}

    void add(Span<std::string> items) {
        detail::check(veilfit_baskets_add(get(), detail::c_strs(items).data(), items.size()));
    }
    size_t size() const { return detail::value<size_t>(veilfit_baskets_len, get()); }
    std::vector<std::string> at(size_t index) const { return detail::strings(veilfit_baskets_get, get(), index); }
};

/// The store's uploads of baskets, each under its owner's key.
struct BasketCollection : Handle<veilfit_basket_collection, veilfit_basket_collection_free> {
    using Handle::Handle;
    BasketCollection(const PublicKey &key, const BasketSchema &schema)
        : BasketCollection(detail::make<BasketCollection>(veilfit_basket_collection_new, key.get(), schema.get())) {}
    static BasketCollection load(const PublicKey &key, ByteSpan bytes) {
        return detail::make<BasketCollection>(veilfit_basket_collection_load, key.get(), bytes.data(), bytes.size());
    }

    BasketCollection clone() const { return detail::make<BasketCollection>(veilfit_basket_collection_clone, get()); }
    UploadId add(const Roster &roster, ByteSpan upload) {
        return detail::upload_id(veilfit_basket_collection_add, get(), roster, upload);
    }
    void withdraw(const UploadId &name) {
        detail::check(veilfit_basket_collection_withdraw(get(), detail::c_str(name.owner), detail::c_str(name.id)));
    }
    UploadId apply_withdrawal(const Roster &roster, ByteSpan withdrawal) {
        return detail::upload_id(veilfit_basket_collection_apply_withdrawal, get(), roster, withdrawal);
    }
    Bytes fetch(const UploadId &name) const {
        return detail::make<Bytes>(veilfit_basket_collection_fetch, get(), detail::c_str(name.owner),
                                   detail::c_str(name.id));
    }
    std::vector<UploadId> uploads() const { return detail::upload_ids(veilfit_basket_collection_uploads, get()); }
    size_t baskets() const { return detail::value<size_t>(veilfit_basket_collection_baskets, get()); }
    BasketSchema schema() const { return detail::make<BasketSchema>(veilfit_basket_collection_schema, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_basket_collection_save, get()); }
};

/// What the store asks of a run. Set one of `min_count` and `min_fraction`. A `max_size` of 0 is no limit.
struct Mining {
    uint64_t min_count = 0;
    double min_fraction = 0;
    size_t max_size = 0;
    size_t max_candidates = VEILFIT_DEFAULT_MAX_CANDIDATES;
};

/// The itemsets that a run found frequent, with their supports still encrypted.
struct FrequentItemsets : Handle<veilfit_frequent_itemsets, veilfit_frequent_itemsets_free> {
    using Handle::Handle;
    static FrequentItemsets load(const PublicKey &key, ByteSpan bytes) {
        return detail::make<FrequentItemsets>(veilfit_frequent_itemsets_load, key.get(), bytes.data(), bytes.size());
    }

    size_t size() const { return detail::value<size_t>(veilfit_frequent_itemsets_len, get()); }
    std::vector<std::string> items(size_t index) const {
        return detail::strings(veilfit_frequent_itemsets_items, get(), index);
    }
    size_t levels() const { return detail::value<size_t>(veilfit_frequent_itemsets_levels, get()); }
    std::vector<size_t> candidates() const {
        return detail::array<size_t>(levels(), veilfit_frequent_itemsets_candidates, get());
    }
    Bytes save() const { return detail::make<Bytes>(veilfit_frequent_itemsets_save, get()); }
};

/// Its antecedent and consequent are indices for `Supports::items`.
using Rule = veilfit_rule;

/// The same itemsets at a recipient, with their supports in the clear.
struct Supports : Handle<veilfit_supports, veilfit_supports_free> {
    using Handle::Handle;

    size_t baskets() const { return detail::value<size_t>(veilfit_supports_baskets, get()); }
    size_t size() const { return detail::value<size_t>(veilfit_supports_len, get()); }
    std::vector<std::string> items(size_t index) const { return detail::strings(veilfit_supports_items, get(), index); }
    std::vector<uint64_t> counts() const { return detail::array<uint64_t>(size(), veilfit_supports_counts, get()); }
    std::vector<Rule> rules(double min_confidence) const {
        auto list =
            detail::make<Handle<veilfit_rules, veilfit_rules_free>>(veilfit_supports_rules, get(), min_confidence);
        return detail::array<Rule>(detail::value<size_t>(veilfit_rules_len, list.get()), veilfit_rules_get, list.get());
    }
};

inline Bytes basket_upload(const Owner &owner, const std::string &id, const Baskets &baskets) {
    return detail::make<Bytes>(veilfit_owner_basket_upload, owner.get(), detail::c_str(id), baskets.get());
}

inline Baskets open_baskets(const Owner &owner, const BasketSchema &schema, ByteSpan upload) {
    return detail::make<Baskets>(veilfit_owner_open_baskets, owner.get(), schema.get(), upload.data(), upload.size());
}

inline TaskOf<FrequentItemsets> mine_itemsets(const Store &store, const BasketCollection &collection,
                                              const Mining &mining) {
    return detail::start<FrequentItemsets>(veilfit_task_take_frequent_itemsets, veilfit_store_mine_itemsets,
                                           store.get(), collection.get(), mining.min_count, mining.min_fraction,
                                           mining.max_size, mining.max_candidates);
}

inline TaskOf<Bytes> deliver_supports(const Store &store, const FrequentItemsets &found, const std::string &recipient,
                                      const std::string &subject) {
    return detail::start<Bytes>(veilfit_task_take_bytes, veilfit_store_deliver_supports, store.get(), found.get(),
                                detail::c_str(recipient), detail::c_str(subject));
}

inline Supports open_supports(const Owner &owner, const BasketSchema &schema, ByteSpan delivery,
                              const std::string &subject) {
    return detail::make<Supports>(veilfit_owner_open_supports, owner.get(), schema.get(), delivery.data(),
                                  delivery.size(), detail::c_str(subject));
}

} // namespace veilfit

#endif
