// Tasks, the protocols on vectors, and text Bayes.
#include <cmath>

#include "support.hpp"

TEST(protocols_run_and_report) {
    Deployment all = deploy();
    Texts heard;
    all.observer = [&](const std::string &, const Event &event) {
        if (auto *fault = std::get_if<Fault>(&event)) heard.push_back(fault->error.party().value());
        if (auto *progress = std::get_if<Progress>(&event); progress && progress->done == progress->total)
            heard.push_back(progress->step);
    };
    auto x = encrypted({-6, 5}), y = encrypted({-7, 9});
    CHECK(decrypted(all.run(all.store.multiply(x, y))) == Ints{42, 45});
    CHECK(heard.front() == "first lead" && heard.back() == "multiply");
    CHECK(decrypted(all.run(all.store.compare(x, y))) == Ints{1, -1});
    CHECK(all.run(all.store.compare_openly(x, y)) == std::vector<int8_t>{1, -1});
    Logarithms logarithms = all.run(all.store.ln(x));
    CHECK(std::abs(secret_key().decrypt(logarithms.values).to_double()[1] - std::log(5)) < 1e-6);
    CHECK(decrypted(logarithms.was_positive.value()) == Ints{0, 1});
    auto positive = x.key().encrypt(Plaintexts::from_int64(Range::integers(1, 9), {1}));
    CHECK(!all.run(all.store.ln(positive)).was_positive);
    CHECK(all.owner.open(all.run(all.store.deliver(x, all.owner.name(), "x")), "x").to_int64() == Ints{-6, 5});
}

TEST(destroying_a_task_cancels_it) {
    Deployment all = deploy();
    auto x = encrypted({3});
    {
        auto task = all.store.multiply(x, x), moved = std::move(task);
        refused(VEILFIT_ERROR_BUSY, [&] { return all.store.ln(x); });
        refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { return task.take(); });
        refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { return moved.take(); });
    }
    CHECK(decrypted(all.run(all.store.multiply(x, x))) == Ints{9});
}

TEST(a_failed_task_throws) {
    Deployment all = deploy();
    Roster without = all.roster.clone();
    without.revoke_owner("ann");
    all.lead.set_roster(without);
    auto task = all.store.deliver(encrypted({3}), "ann", "");
    refused(VEILFIT_ERROR_REFUSED, [&] { all.run(std::move(task)); });
    all.store.set_roster(without);
    Error error = refused(VEILFIT_ERROR_REFUSED, [&] { return all.store.deliver(encrypted({3}), "ann", ""); });
    CHECK(error.party() == "ann");
}

TEST(an_observer_that_throws_cancels_the_run_and_a_server_can_be_removed) {
    Deployment all = deploy();
    auto x = encrypted({3});
    all.observer = [](const std::string &, const Event &) { throw Error(VEILFIT_ERROR_INTERNAL, "the disk is full"); };
    refused(VEILFIT_ERROR_INTERNAL, [&] { return all.run(all.store.multiply(x, x)); });
    all.observer = nullptr;
    const Traffic before = all.network.traffic();
    CHECK(decrypted(all.run(all.store.multiply(x, x))) == Ints{9} && all.network.traffic().bytes > before.bytes);
    all.network.remove_server("lead");
    refused(VEILFIT_ERROR_PEER_GONE, [&] { return all.run(all.store.multiply(x, x)); });
}

TEST(documents_count) {
    CHECK(tokenise("Tea 绿茶") == Texts{"tea", "绿", "绿茶", "茶"} && TextFeatures::hashed().buckets() == 16384);
    Documents documents(TextFeatures::counted(4));
    documents.add_counts({0, 3, 3}, {1, 2, 4}, {1, 2});
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { documents.add_counts({0}, {1, 2}, {2}); });
    CHECK(documents.size() == 2 && documents.words() == 7);
    documents.truncate(1);
    CHECK(documents.words() == 1);
}

TEST(text_is_classified) {
    Deployment all = deploy();
    auto key = secret_key().public_key();
    auto schema =
        TextSchema::load(TextSchema({"sky", "sea"}, TextFeatures::vocabulary({"cloud", "wave"}), 3, 9).save());
    CHECK(schema.classes() == Texts{"sea", "sky"} && schema.max_uploads() == 3 && schema.max_count() == 9);
    CHECK(schema.max_query_documents() == VEILFIT_MAX_VALUES / 2);
    Documents documents(schema.features());
    documents.add_texts({"a cloud", "a wave"});

    TextCorpus corpus(key, schema);
    Bytes wrong = text_upload(all.owner, corpus.schema(), "wrong", documents, {"sea", "sky"});
    CHECK(corpus.add(all.roster, wrong).owner == "ann");
    corpus.add(all.roster, text_upload(all.owner, schema, "right", documents, {"sky", "sea"}));
    TextCorpus before(corpus.key(), schema);
    before.merge(corpus.clone());
    CHECK(corpus.withdraw(wrong).id == "wrong" && before.uploads().size() == 2 && corpus.uploads().at(0).id == "right");
    before.withdraw_id({"ann", "wrong"});
    CHECK(before.uploads() == corpus.uploads());

    auto model = TextModel::load(key, all.run(train_text(all.store, TextCorpus::load(key, corpus.save()))).save());
    Bytes query = text_query(all.owner, model.schema(), documents);
    Bytes answer = all.run(classify_text(all.store, model, query));
    CHECK(text_labels(all.owner, query, answer, 2) == std::vector<size_t>{1, 0});
    CHECK(text_label_names(all.owner, schema, query, answer) == Texts{"sky", "sea"});
}

template <class Range>
concept Addable = requires(Documents documents, Range texts) { documents.add_texts(texts); };
/// A range that makes a `Text` at each step.
template <class Text> using Yielding = std::ranges::transform_view<std::span<const int>, Text (*)(int)>;

static_assert(Addable<Texts> && Addable<Yielding<std::string_view>> && Addable<Yielding<const char *>>);
static_assert(!Addable<Yielding<std::string>> && !Addable<Ints>);
