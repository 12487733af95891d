// Naive Bayes on encrypted text. All roles run in this process, but each uses only its own secrets.
#include <print>
#include <veilfit.hpp>

using namespace veilfit;

static Owner enrol_owner(Roster &roster, const std::string &name, const PublicKey &key) {
    auto identity = Identity::generate();
    auto secret = OwnerSecretKey::generate(key);
    roster.add_owner(name, identity.public_identity(), secret.public_key());
    return Owner(identity, secret, roster);
}

int main() try {
    // The dealer splits a key and forgets it. This is the smallest size, which is the quickest to make.
    auto shares = SecretKey::generate(2048).split(2, 2);
    auto key = shares[0].public_key();

    auto store_identity = Identity::generate(), lead_identity = Identity::generate();
    Roster roster(key);
    roster.add_server("store", VEILFIT_ROLE_STORE, store_identity.public_identity());
    roster.add_server("lead", VEILFIT_ROLE_LEAD, lead_identity.public_identity());
    Owner north = enrol_owner(roster, "north", key);
    Owner south = enrol_owner(roster, "south", key);
    Owner asker = enrol_owner(roster, "asker", key);
    TextSchema schema({"cooking", "weather"}, TextFeatures::hashed(1024), /* uploads */ 10, /* count in each */ 1000);

    Store store(store_identity, shares[0], roster);
    LocalNetwork network;
    network.add_server("lead", Node(lead_identity, shares[1], roster).serve());

    // By default a model that others may query needs the uploads of two owners.
    TextCorpus corpus(key, schema);
    auto upload = [&](const Owner &owner, Span<std::string> texts, Span<std::string> labels) {
        Documents documents(schema.features());
        documents.add_texts(texts);
        return text_upload(owner, schema, "first", documents, labels);
    };
    corpus.add(roster, upload(north, {"Fry the onions in butter", "Rain and wind tonight"}, {"cooking", "weather"}));
    corpus.add(roster, upload(south, {"小火炖汤", "明天有雨"}, {"cooking", "weather"}));
    TextModel model = network.run("store", train_text(store, corpus));

    const std::vector<std::string> texts = {"More rain tonight", "炖汤"};
    Documents questions(schema.features());
    questions.add_texts(texts);
    Bytes query = text_query(asker, schema, questions);
    Bytes answer = network.run("store", classify_text(store, model, query));

    auto labels = text_labels(asker, query, answer, texts.size());
    for (size_t i = 0; i < texts.size(); i++) std::println("{}: {}", schema.classes()[labels[i]], texts[i]);
} catch (const Error &error) {
    std::println(stderr, "error: {}", error.what());
    return 1;
}
