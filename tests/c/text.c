/* Text Bayes. */
#include "support.h"

static veilfit_documents *documents(const veilfit_text_schema *schema, const char *const *texts, size_t count) {
    veilfit_documents *made = NEW(documents, documents_new, NEW(text_features, text_schema_features, schema));
    OK(veilfit_documents_add_texts(made, texts, NULL, count));
    return made;
}

static veilfit_bytes *upload(const veilfit_owner *owner, const veilfit_text_schema *schema, const char *label,
                             const char *text) {
    return NEW(bytes, owner_text_upload, owner, schema, "first", documents(schema, TEXTS(text)), TEXTS(label));
}

/* Whether the model labels two documents with the second class and the first. */
static bool classifies(const deployment *all, const veilfit_text_model *model, const veilfit_documents *two) {
    const veilfit_owner *asker = all->owners[ASKER];
    veilfit_text_schema *schema = NEW(text_schema, text_model_schema, model);
    veilfit_bytes *query = NEW(bytes, owner_text_query, asker, schema, two);
    veilfit_task *task = run(all, NEW(task, store_classify_text, all->store, model, BYTES(query)));
    veilfit_bytes *answer = NEW(bytes, task_take_bytes, task);
    size_t labels[2];
    REFUSED(INVALID_ARGUMENT, "result has 2", veilfit_owner_text_labels(asker, BYTES(query), BYTES(answer), labels, 1));
    REFUSED(FORMAT, "", veilfit_owner_text_labels(asker, BYTES(query), BYTES(answer) - 1, labels, 2));
    REFUSED(FORMAT, "", veilfit_store_classify_text(all->store, model, BYTES(query) - 1, &task));
    OK(veilfit_owner_text_labels(asker, BYTES(query), BYTES(answer), labels, 2));
    veilfit_strings *names = NEW(strings, owner_text_label_names, asker, schema, BYTES(query), BYTES(answer));
    veilfit_strings *classes = NEW(strings, text_schema_classes, schema);
    CHECK(same(veilfit_strings_get(names, 0), veilfit_strings_get(classes, labels[0])));
    return labels[0] == 1 && labels[1] == 0;
}

static veilfit_text_model *trained(const deployment *all, const veilfit_text_corpus *corpus) {
    return NEW(text_model, task_take_text_model, run(all, NEW(task, store_train_text, all->store, corpus)));
}

TEST(text_is_classified_before_and_after_every_role_restarts) {
    deployment all = deploy();
    veilfit_text_features *features = NEW(text_features, text_features_hashed, 16);
    veilfit_text_schema *schema = NEW(text_schema, text_schema_new, TEXTS("sky", "sea"), features, 2, 9);
    veilfit_text_corpus *corpus = NEW(text_corpus, text_corpus_new, public_key(), schema);
    veilfit_bytes *sea = upload(all.owners[0], schema, "sea", "wave wave 海"),
                  *sky = upload(all.owners[1], schema, "sky", "cloud cloud 云");
    OK(veilfit_text_corpus_add(corpus, all.roster, BYTES(sea), NULL));
    OK(veilfit_text_corpus_add(corpus, all.roster, BYTES(sky), NULL));
    veilfit_text_model *model = trained(&all, corpus);
    CHECK(classifies(&all, model, documents(schema, TEXTS("Cloud, 云", "WAVE"))));
    CHECK(same(heard.step, "classify") && heard.done == 2);

    all.roster = RELOADED(roster, all.roster);
    for (int i = 0; i < HOLDERS; i++) {
        all.shares[i] = RELOADED(key_share, all.shares[i]);
        all.identities[i] = RELOADED(identity, all.identities[i]);
    }
    for (int i = 0; i < OWNERS; i++) {
        all.owner_keys[i] = RELOADED(owner_secret_key, all.owner_keys[i]);
        all.owner_identities[i] = RELOADED(identity, all.owner_identities[i]);
    }
    start(&all, NULL);
    veilfit_public_key *key = NEW(public_key, key_share_public_key, all.shares[0]);
    veilfit_bytes *saved = NEW(bytes, text_model_save, model);
    REFUSED(FORMAT, "truncated", veilfit_text_model_load(key, BYTES(saved) - 1, &model));
    REFUSED(KEY_MISMATCH, "belongs to key", veilfit_text_model_load(foreign_key(), BYTES(saved), &model));
    model = NEW(text_model, text_model_load, key, BYTES(saved));
    CHECK(classifies(&all, model, documents(RELOADED(text_schema, schema), TEXTS("Cloud, 云", "WAVE"))));
    saved = NEW(bytes, text_corpus_save, corpus);
    corpus = NEW(text_corpus, text_corpus_load, key, BYTES(saved));
    REFUSED(REFUSED, "used before", veilfit_text_corpus_add(corpus, all.roster, BYTES(sea), NULL));
}

SLOW_TEST(the_hosts_own_counts_are_classified) {
    deployment all = deploy();
    veilfit_text_features *features = NEW(text_features, text_features_counted, 3);
    veilfit_text_schema *schema = NEW(text_schema, text_schema_new, TEXTS("a", "b"), features, 1, 9);
    veilfit_documents *two = NEW(documents, documents_new, features);
    OK(veilfit_documents_add_counts(two, (uint32_t[]){0, 2, 1}, ARRAY(uint32_t, 5, 1, 4), ARRAY(size_t, 2, 1)));
    veilfit_bytes *counts = NEW(bytes, owner_text_upload, all.owners[0], schema, "1", two, TEXTS("b", "a"));
    veilfit_text_corpus *corpus = NEW(text_corpus, text_corpus_new, public_key(), schema);
    OK(veilfit_text_corpus_add(corpus, all.roster, BYTES(counts), NULL));
    CHECK(classifies(&all, trained(&all, corpus), two));
}

TEST(a_corpus_names_its_uploads_and_gives_them_back) {
    deployment all = deploy();
    veilfit_text_features *features = NEW(text_features, text_features_vocabulary, TEXTS("tea", "Tea", "茶"));
    veilfit_text_corpus *corpus = NEW(text_corpus, text_corpus_new, public_key(),
                                      NEW(text_schema, text_schema_new, TEXTS("b", "a"), features, 5, 9));
    veilfit_text_schema *schema = NEW(text_schema, text_corpus_schema, corpus);
    CHECK(are_texts(NEW(strings, text_schema_classes, schema), TEXTS("a", "b")));
    CHECK(GET(uint64_t, text_schema_max_uploads, schema) == 5 && GET(uint64_t, text_schema_max_count, schema) == 9);
    CHECK(GET(size_t, text_features_buckets, features) == 2);
    CHECK(GET(size_t, text_schema_max_query_documents, schema) == VEILFIT_MAX_VALUES / 2);

    veilfit_bytes *anns = upload(all.owners[0], schema, "a", "tea"), *bos = upload(all.owners[1], schema, "b", "茶");
    CHECK(are_texts(NEW(strings, text_corpus_add, corpus, all.roster, BYTES(bos)), TEXTS("bo", "first")));
    OK(veilfit_text_corpus_add(corpus, all.roster, BYTES(anns), NULL));
    CHECK(same(veilfit_error_party(REFUSED(REFUSED, "", veilfit_text_corpus_add(corpus, all.roster, BYTES(bos), NULL))),
               "bo"));
    REFUSED(FORMAT, "truncated", veilfit_text_corpus_add(corpus, all.roster, BYTES(bos) - 1, NULL));

    veilfit_text_corpus *before = NEW(text_corpus, text_corpus_clone, corpus);
    CHECK(are_texts(NEW(strings, text_corpus_withdraw, corpus, BYTES(anns)), TEXTS("ann", "first")));
    REFUSED(REFUSED, "not in the corpus", veilfit_text_corpus_withdraw(corpus, BYTES(anns), NULL));
    CHECK(are_texts(NEW(strings, text_corpus_uploads, corpus), TEXTS("bo", "first")));
    CHECK(are_texts(NEW(strings, text_corpus_uploads, before), TEXTS("ann", "first", "bo", "first")));
    OK(veilfit_text_corpus_withdraw_id(before, "bo", "first"));
    CHECK(are_texts(NEW(strings, text_corpus_uploads, before), TEXTS("ann", "first")));

    veilfit_text_corpus *merged = NEW(text_corpus, text_corpus_new, NEW(public_key, text_corpus_key, corpus), schema);
    OK(veilfit_text_corpus_merge(merged, corpus));
    REFUSED(REFUSED, "", veilfit_text_corpus_merge(merged, merged));
    CHECK(are_texts(NEW(strings, text_corpus_uploads, merged), TEXTS("bo", "first")));
}

TEST(a_batch_of_documents_is_added_whole_or_not_at_all) {
    const char text[] = "Tea\0绿茶";
    CHECK(are_texts(NEW(strings, text_tokenise, text, sizeof text - 1), TEXTS("tea", "绿", "绿茶", "茶")));
    veilfit_documents *all = NEW(documents, documents_new, NEW(text_features, text_features_hashed, 8));
    OK(veilfit_documents_add_texts(all, (const char *[]){text, NULL, "a b c"}, ARRAY(size_t, sizeof text - 1, 0, 3)));
    OK(veilfit_documents_add_counts(all, (uint32_t[]){7}, ARRAY(uint32_t, 10), ARRAY(size_t, 0, 1)));

    const veilfit_error *error = REFUSED(INVALID_ARGUMENT, "not UTF-8",
                                         veilfit_documents_add_texts(all, (const char *[]){"ok", "\xc3"}, NULL, 2));
    CHECK(veilfit_error_index(error) == 1);
    error = REFUSED(INVALID_ARGUMENT, "not below 8",
                    veilfit_documents_add_counts(all, (uint32_t[]){1, 8}, ARRAY(uint32_t, 1, 1), ARRAY(size_t, 1, 1)));
    CHECK(veilfit_error_index(error) == 1);
    REFUSED(INVALID_ARGUMENT, "adds up to",
            veilfit_documents_add_counts(all, (uint32_t[]){1}, ARRAY(uint32_t, 1), ARRAY(size_t, SIZE_MAX, 2)));
    CHECK(GET(size_t, documents_len, all) == 5 && GET(uint64_t, documents_words, all) == 4 + 2 + 10);
    OK(veilfit_documents_truncate(all, 1));
    CHECK(GET(size_t, documents_len, all) == 1 && GET(uint64_t, documents_words, all) == 4);
}
