// Naive Bayes on encrypted text. Part of veilfit.hpp.
#ifndef VEILFIT_TEXT_HPP
#define VEILFIT_TEXT_HPP

#include <ranges>
#include <type_traits>

#include "protocols.hpp"

namespace veilfit {

inline std::vector<std::string> tokenise(std::string_view text) {
    return detail::strings(veilfit_text_tokenise, text.data(), text.size());
}

/// The public rule that turns a document into counts.
struct TextFeatures : Handle<veilfit_text_features, veilfit_text_features_free> {
    using Handle::Handle;
    static TextFeatures hashed(size_t buckets = VEILFIT_DEFAULT_BUCKETS) {
        return detail::make<TextFeatures>(veilfit_text_features_hashed, buckets);
    }
    static TextFeatures vocabulary(Span<std::string> words) {
        return detail::make<TextFeatures>(veilfit_text_features_vocabulary, detail::c_strs(words).data(), words.size());
    }
    static TextFeatures counted(size_t buckets) {
        return detail::make<TextFeatures>(veilfit_text_features_counted, buckets);
    }

    size_t buckets() const { return detail::value<size_t>(veilfit_text_features_buckets, get()); }
};

namespace detail {

/// A text that outlives the step of a loop that yields it: a reference, a view or a pointer.
template <class Text>
concept LentText = std::convertible_to<Text, std::string_view> &&
                   (std::is_lvalue_reference_v<Text> || std::is_pointer_v<Text> || std::ranges::borrowed_range<Text>);

/// A range of such texts. One that yields temporary strings must be collected in a container first.
template <class Texts>
concept LendsTexts = std::ranges::forward_range<const Texts> && LentText<std::ranges::range_reference_t<const Texts>>;

} // namespace detail

/// Documents to upload or to ask about.
struct Documents : Handle<veilfit_documents, veilfit_documents_free> {
    using Handle::Handle;
    explicit Documents(const TextFeatures &features)
        : Documents(detail::make<Documents>(veilfit_documents_new, features.get())) {}

    /// Takes a braced list, or any container of strings or string views.
    template <detail::LendsTexts Texts = std::initializer_list<std::string_view>> void add_texts(const Texts &texts) {
        std::vector<const char *> starts;
        std::vector<size_t> lens;
        for (std::string_view text : texts) {
            starts.push_back(text.data());
            lens.push_back(text.size());
        }
        detail::check(veilfit_documents_add_texts(get(), starts.data(), lens.data(), lens.size()));
    }
    /// The first `lens[0]` buckets and counts are the first document's, and so on.
    void add_counts(Span<uint32_t> buckets, Span<uint32_t> counts, Span<size_t> lens) {
        if (buckets.size() != counts.size())
            throw Error(VEILFIT_ERROR_INVALID_ARGUMENT, "`buckets` and `counts` differ in size");
        detail::check(veilfit_documents_add_counts(get(), buckets.data(), counts.data(), counts.size(), lens.data(),
                                                   lens.size()));
    }
    void truncate(size_t len) { detail::check(veilfit_documents_truncate(get(), len)); }
    size_t size() const { return detail::value<size_t>(veilfit_documents_len, get()); }
    uint64_t words() const { return detail::value<uint64_t>(veilfit_documents_words, get()); }
};

/// The public classes, features and bounds of a text classifier.
struct TextSchema : Handle<veilfit_text_schema, veilfit_text_schema_free> {
    using Handle::Handle;
    TextSchema(Span<std::string> classes, const TextFeatures &features, uint64_t max_uploads, uint64_t max_count)
        : TextSchema(detail::make<TextSchema>(veilfit_text_schema_new, detail::c_strs(classes).data(), classes.size(),
                                              features.get(), max_uploads, max_count)) {}
    static TextSchema load(ByteSpan bytes) {
        return detail::make<TextSchema>(veilfit_text_schema_load, bytes.data(), bytes.size());
    }

    std::vector<std::string> classes() const { return detail::strings(veilfit_text_schema_classes, get()); }
    TextFeatures features() const { return detail::make<TextFeatures>(veilfit_text_schema_features, get()); }
    uint64_t max_uploads() const { return detail::value<uint64_t>(veilfit_text_schema_max_uploads, get()); }
    uint64_t max_count() const { return detail::value<uint64_t>(veilfit_text_schema_max_count, get()); }
    size_t max_query_documents() const { return detail::value<size_t>(veilfit_text_schema_max_query_documents, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_text_schema_save, get()); }
};

/// The store's encrypted uploads, which training sums.
struct TextCorpus : Handle<veilfit_text_corpus, veilfit_text_corpus_free> {
    using Handle::Handle;
    TextCorpus(const PublicKey &key, const TextSchema &schema)
        : TextCorpus(detail::make<TextCorpus>(veilfit_text_corpus_new, key.get(), schema.get())) {}
    static TextCorpus load(const PublicKey &key, ByteSpan bytes) {
        return detail::make<TextCorpus>(veilfit_text_corpus_load, key.get(), bytes.data(), bytes.size());
    }

    TextCorpus clone() const { return detail::make<TextCorpus>(veilfit_text_corpus_clone, get()); }
    UploadId add(const Roster &roster, ByteSpan upload) {
        return detail::upload_id(veilfit_text_corpus_add, get(), roster, upload);
    }
    UploadId withdraw(ByteSpan upload) {
        return detail::upload_ids(veilfit_text_corpus_withdraw, get(), upload.data(), upload.size())[0];
    }
    void withdraw_id(const UploadId &name) {
        detail::check(veilfit_text_corpus_withdraw_id(get(), detail::c_str(name.owner), detail::c_str(name.id)));
    }
    UploadId apply_withdrawal(const Roster &roster, ByteSpan withdrawal) {
        return detail::upload_id(veilfit_text_corpus_apply_withdrawal, get(), roster, withdrawal);
    }
    void merge(const TextCorpus &other) { detail::check(veilfit_text_corpus_merge(get(), other.get())); }
    PublicKey key() const { return detail::make<PublicKey>(veilfit_text_corpus_key, get()); }
    std::vector<UploadId> uploads() const { return detail::upload_ids(veilfit_text_corpus_uploads, get()); }
    TextSchema schema() const { return detail::make<TextSchema>(veilfit_text_corpus_schema, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_text_corpus_save, get()); }
};

/// A trained text classifier, encrypted under the shared key.
struct TextModel : Handle<veilfit_text_model, veilfit_text_model_free> {
    using Handle::Handle;
    static TextModel load(const PublicKey &key, ByteSpan bytes) {
        return detail::make<TextModel>(veilfit_text_model_load, key.get(), bytes.data(), bytes.size());
    }

    TextSchema schema() const { return detail::make<TextSchema>(veilfit_text_model_schema, get()); }
    Bytes save() const { return detail::make<Bytes>(veilfit_text_model_save, get()); }
};

inline Bytes text_upload(const Owner &owner, const TextSchema &schema, const std::string &id,
                         const Documents &documents, Span<std::string> labels) {
    return detail::make<Bytes>(veilfit_owner_text_upload, owner.get(), schema.get(), detail::c_str(id), documents.get(),
                               detail::c_strs(labels).data(), labels.size());
}

inline TaskOf<TextModel> train_text(const Store &store, const TextCorpus &corpus) {
    return detail::start<TextModel>(veilfit_task_take_text_model, veilfit_store_train_text, store.get(), corpus.get());
}

inline Bytes text_query(const Owner &owner, const TextSchema &schema, const Documents &documents) {
    return detail::make<Bytes>(veilfit_owner_text_query, owner.get(), schema.get(), documents.get());
}

inline TaskOf<Bytes> classify_text(const Store &store, const TextModel &model, ByteSpan query) {
    return detail::start<Bytes>(veilfit_task_take_bytes, veilfit_store_classify_text, store.get(), model.get(),
                                query.data(), query.size());
}

/// The label of each of the query's `count` documents, as a place in `TextSchema::classes`.
inline std::vector<size_t> text_labels(const Owner &owner, ByteSpan query, ByteSpan answer, size_t count) {
    return detail::array<size_t>(count, veilfit_owner_text_labels, owner.get(), query.data(), query.size(),
                                 answer.data(), answer.size());
}

/// The same by name. Any schema but the query's is refused.
inline std::vector<std::string> text_label_names(const Owner &owner, const TextSchema &schema, ByteSpan query,
                                                 ByteSpan answer) {
    return detail::strings(veilfit_owner_text_label_names, owner.get(), schema.get(), query.data(), query.size(),
                           answer.data(), answer.size());
}

} // namespace veilfit

#endif
