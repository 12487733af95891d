// Rules, the roster's listing, and the lead's journal.
#include "support.hpp"

static std::string refusal(const std::function<void()> &action) {
    return refused(VEILFIT_ERROR_REFUSED, action).what();
}

TEST(rules_go_in_and_out_as_json) {
    Roster roster(secret_key().public_key()), other = roster.clone();
    roster.set_rules(R"({"min_rows": 50})");
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { roster.set_rules(R"({"min_row": 1})"); });
    CHECK(roster.rules().contains(R"("min_owners":2,"min_rows":50,)") && other.fingerprint() != roster.fingerprint());
    other.set_rules(Roster::load(roster.save()).rules());
    CHECK(other.rules() == roster.rules() && other.fingerprint() == roster.fingerprint());
}

TEST(a_roster_is_listed) {
    Roster roster = deploy().roster;
    roster.set_name("trial");
    const std::vector<Party> parties = roster.parties();
    CHECK(roster.name() == "trial" && parties.size() == 5);
    CHECK(parties[0].name == "store" && parties[0].role == VEILFIT_ROLE_STORE);
    CHECK(parties[4].name == "bo" && parties[4].role == VEILFIT_ROLE_OWNER);
    const std::string listing = roster.to_json();
    CHECK(listing.contains(roster.fingerprint()) && listing.contains(parties[4].identity.fingerprint()));
}

TEST(identities_and_owner_keys_are_compared) {
    const auto identity = Identity::generate().public_identity();
    CHECK(PublicIdentity::load(identity.save()) == identity && Identity::generate().public_identity() != identity);
    auto new_key = [] { return OwnerSecretKey::generate(secret_key().public_key()).public_key(); };
    const auto key = new_key();
    CHECK(OwnerPublicKey::load(key.save()) == key && new_key() != key);
}

TEST(a_refusal_names_its_rule_or_the_hosts_reason) {
    Deployment all = deploy("{}");
    auto x = encrypted({3});
    CHECK(refusal([&] { return all.store.compare_openly(x, x); }).contains("the rule jobs"));
    all.observer = [&](const std::string &server, const Event &event) {
        auto *job = std::get_if<Job>(&event);
        if (job && job->description.contains(R"("job":"ln")")) all.network.refuse(server + " takes no logarithms");
    };
    CHECK(refusal([&] { return all.run(all.store.ln(x)); }).contains("refuses the job: lead takes no logarithms"));
    CHECK(decrypted(all.run(all.store.multiply(x, x))) == Ints{9});
}

TEST(a_budget_and_a_withdrawal_outlast_a_restart) {
    Deployment all = deploy(R"({"max_runs": 1})");
    const PublicKey key = secret_key().public_key();
    const TextSchema schema({"a", "b"}, TextFeatures::hashed(2), 3, 9);
    Documents documents(schema.features());
    documents.add_texts({"tea"});
    CHECK(all.store.asker(text_query(all.bo, schema, documents)) == "bo");
    TextCorpus corpus(key, schema);
    corpus.add(all.roster, text_upload(all.owner, schema, "may", documents, {"a"}));
    for (const char *id : {"may", "june"}) corpus.add(all.roster, text_upload(all.bo, schema, id, documents, {"b"}));
    auto train = [&] { all.run(train_text(all.store, corpus)); };

    const Bytes withdrawal = all.bo.withdrawal("june");
    const Journal first(key);
    CHECK(first.withdraw(all.roster, withdrawal) == UploadId{"bo", "june"});
    all.lead.set_journal(Journal::load(key, first.save()));
    CHECK(refusal(train).contains("has been withdrawn"));
    corpus.apply_withdrawal(all.roster, withdrawal);
    train();

    all.lead.set_journal(Journal::load(key, all.lead.journal().save()));
    CHECK(refusal(train).contains("the rule max_runs") && all.lead.journal().to_json().contains("train_text"));
}
