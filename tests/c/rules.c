/* Rules, the roster's listing, and the lead's journal. */
#include "support.h"

static const char *fingerprint(const veilfit_roster *roster) { return only(NEW(strings, roster_fingerprint, roster)); }

static veilfit_error *set_rules(veilfit_roster *roster, const char *json) {
    return veilfit_roster_set_rules(roster, json, strlen(json));
}

static veilfit_text_schema *schema(void) {
    return NEW(text_schema, text_schema_new, TEXTS("a", "b"), NEW(text_features, text_features_hashed, 2), 3, 9);
}

static veilfit_documents *one_document(void) {
    veilfit_documents *documents = NEW(documents, documents_new, NEW(text_features, text_schema_features, schema()));
    OK(veilfit_documents_add_texts(documents, (const char *[]){"tea"}, NULL, 1));
    return documents;
}

/* An upload with the id "may" from each of the first `owners`. */
static veilfit_text_corpus *corpus_of(const deployment *all, int owners) {
    veilfit_text_corpus *corpus = NEW(text_corpus, text_corpus_new, public_key(), schema());
    for (int i = 0; i < owners; i++) {
        veilfit_bytes *upload =
            NEW(bytes, owner_text_upload, all->owners[i], schema(), "may", one_document(), TEXTS("a"));
        OK(veilfit_text_corpus_add(corpus, all->roster, BYTES(upload), NULL));
    }
    return corpus;
}

static veilfit_journal *journal_of_lead(const deployment *all) { return NEW(journal, node_journal, all->nodes[1]); }

/* Every role starts afresh, and the lead has only its saved journal. */
static void restart(deployment *all) {
    veilfit_bytes *saved = NEW(bytes, journal_save, journal_of_lead(all));
    start(all, NULL);
    OK(veilfit_node_set_journal(all->nodes[1], NEW(journal, journal_load, public_key(), BYTES(saved))));
}

TEST(rules_go_in_and_out_as_json) {
    veilfit_roster *roster = NEW(roster, roster_new, public_key());
    CHECK(strstr(only(NEW(strings, roster_rules, roster)), "\"min_owners\":2,\"min_rows\":10,"));
    OK(set_rules(roster, "{\"min_rows\": 50, \"ask\": [\"茶\"]}"));
    REFUSED(INVALID_ARGUMENT, "min_row", set_rules(roster, "{\"min_row\": 1}"));
    const char *rules = only(NEW(strings, roster_rules, RELOADED(roster, roster)));
    CHECK(strstr(rules, "\"min_owners\":2,\"min_rows\":50,") && strstr(rules, "\"ask\":[\"茶\"]"));

    veilfit_roster *other = NEW(roster, roster_new, public_key());
    OK(set_rules(other, rules));
    CHECK(same(only(NEW(strings, roster_rules, other)), rules));
}

TEST(a_roster_is_listed_and_any_change_shows_in_its_fingerprint) {
    deployment all = enrol();
    const char *unnamed = fingerprint(all.roster);
    CHECK(same(fingerprint(RELOADED(roster, all.roster)), unnamed));
    OK(veilfit_roster_set_name(all.roster, "trial"));
    const char *named = fingerprint(all.roster);
    OK(set_rules(all.roster, "{}"));
    CHECK(!same(named, unnamed) && !same(fingerprint(all.roster), named));
    CHECK(same(only(NEW(strings, roster_name, all.roster)), "trial"));
    CHECK(are_texts(NEW(strings, roster_parties, all.roster),
                    TEXTS("store", "lead", "node 1", "node 2", "node 3", "ann", "asker", "bo")));

    veilfit_role role;
    veilfit_public_identity *listed, *anns = NEW(public_identity, identity_public, all.owner_identities[0]);
    OK(veilfit_roster_party(all.roster, "ann", &role, &listed));
    const char *ann = only(NEW(strings, public_identity_fingerprint, KEEP(public_identity, listed)));
    CHECK(role == VEILFIT_ROLE_OWNER && same(ann, only(NEW(strings, public_identity_fingerprint, anns))));
    OK(veilfit_roster_party(all.roster, "lead", &role, NULL));
    CHECK(role == VEILFIT_ROLE_LEAD);
    REFUSED(INVALID_ARGUMENT, "no party named", veilfit_roster_party(all.roster, "cy", &role, NULL));
    const char *listing = only(NEW(strings, roster_to_json, all.roster));
    CHECK(strstr(listing, ann) && strstr(listing, fingerprint(all.roster)));
}

TEST(identities_and_owner_keys_are_compared) {
    deployment all = enrol();
    veilfit_public_identity *identities[2];
    veilfit_owner_public_key *keys[2];
    for (int i = 0; i < 2; i++) {
        identities[i] = NEW(public_identity, identity_public, all.owner_identities[i]);
        keys[i] = NEW(owner_public_key, owner_secret_key_public_key, all.owner_keys[i]);
    }
    veilfit_public_identity *identity = RELOADED(public_identity, identities[0]);
    veilfit_owner_public_key *key = RELOADED(owner_public_key, keys[0]);
    for (int i = 0; i < 2; i++) {
        CHECK(GET(bool, public_identity_equals, identity, identities[i]) == (i == 0));
        CHECK(GET(bool, owner_public_key_equals, key, keys[i]) == (i == 0));
    }
}

TEST(a_refusal_names_its_rule_whatever_the_stores_roster_says) {
    deployment all = enrol_under("{}");
    start(&all, NULL);
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(3));
    veilfit_task *task;
    REFUSED(REFUSED, "the rule jobs on the roster of store", veilfit_store_compare_openly(all.store, x, x, &task));

    OK(set_rules(all.roster, "{\"jobs\": [\"compare_openly\"]}"));
    OK(veilfit_store_set_roster(all.store, all.roster));
    task = NEW(task, store_compare_openly, all.store, x, x);
    REFUSED(REFUSED, "the rule jobs on the roster of lead", attempt(&all, task));
    CHECK(strstr(heard.job, "\"job\":\"compare_openly\"") && strstr(heard.job, "\"refused\":"));
}

TEST(the_store_sees_who_asks) {
    deployment all = deploy();
    veilfit_bytes *query = NEW(bytes, owner_text_query, all.owners[ASKER], schema(), one_document());
    CHECK(same(only(NEW(strings, store_asker, all.store, BYTES(query))), "asker"));

    veilfit_strings *name;
    OK(veilfit_roster_revoke_owner(all.roster, "asker"));
    OK(veilfit_store_set_roster(all.store, all.roster));
    REFUSED(REFUSED, "asker", veilfit_store_asker(all.store, BYTES(query), &name));
}

SLOW_TEST(a_budget_and_a_withdrawal_outlast_a_restart) {
    deployment all = enrol_under("{\"max_runs\": 1}");
    start(&all, NULL);
    veilfit_text_corpus *corpus = corpus_of(&all, 3);
    veilfit_bytes *withdrawal = NEW(bytes, owner_withdrawal, all.owners[1], "may");
    veilfit_strings *name = NEW(strings, journal_withdraw, journal_of_lead(&all), all.roster, BYTES(withdrawal));
    CHECK(are_texts(name, TEXTS("bo", "may")));

    restart(&all);
    REFUSED(REFUSED, "by bo has been withdrawn", attempt(&all, NEW(task, store_train_text, all.store, corpus)));
    OK(veilfit_text_corpus_apply_withdrawal(corpus, all.roster, BYTES(withdrawal), NULL));
    run(&all, NEW(task, store_train_text, all.store, corpus));

    restart(&all);
    REFUSED(REFUSED, "the rule max_runs", attempt(&all, NEW(task, store_train_text, all.store, corpus)));
    const char *listing = only(NEW(strings, journal_to_json, journal_of_lead(&all)));
    CHECK(strstr(listing, "\"job\": \"train_text\"") && strstr(listing, "\"owner\": \"bo\""));
    REFUSED(KEY_MISMATCH, "", veilfit_node_set_journal(all.nodes[1], NEW(journal, journal_new, foreign_key())));
}
