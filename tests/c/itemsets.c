/* Frequent itemsets. */
#include "support.h"

/* Ann has {tea, 茶}, {tea, 茶, jam} and {}; Bo has {tea}. */
static veilfit_basket_collection *collected(const deployment *all) {
    veilfit_basket_schema *schema = NEW(basket_schema, basket_schema_new, TEXTS("茶", "tea", "jam"));
    veilfit_baskets *anns = NEW(baskets, baskets_new, RELOADED(basket_schema, schema)),
                    *bos = NEW(baskets, baskets_new, schema);
    OK(veilfit_baskets_add(anns, TEXTS("茶", "tea", "茶")));
    OK(veilfit_baskets_add(anns, TEXTS("tea", "茶", "jam")));
    OK(veilfit_baskets_add(anns, NULL, 0));
    OK(veilfit_baskets_add(bos, TEXTS("tea")));
    CHECK(veilfit_error_index(REFUSED(INVALID_ARGUMENT, "schema", veilfit_baskets_add(bos, TEXTS("jam", "ale")))) == 1);

    veilfit_basket_collection *collection = NEW(basket_collection, basket_collection_new, public_key(), schema);
    veilfit_bytes *upload = NEW(bytes, owner_basket_upload, all->owners[0], "may", anns);
    CHECK(are_texts(NEW(strings, basket_collection_add, collection, all->roster, BYTES(upload)), TEXTS("ann", "may")));
    upload = NEW(bytes, owner_basket_upload, all->owners[1], "may", bos);
    OK(veilfit_basket_collection_add(collection, all->roster, BYTES(upload), NULL));
    return collection;
}

static veilfit_frequent_itemsets *mined(const deployment *all, const veilfit_basket_collection *collection,
                                        uint64_t count, double fraction, size_t size) {
    veilfit_task *task =
        NEW(task, store_mine_itemsets, all->store, collection, count, fraction, size, VEILFIT_DEFAULT_MAX_CANDIDATES);
    return NEW(frequent_itemsets, task_take_frequent_itemsets, run(all, task));
}

SLOW_TEST(the_store_finds_itemsets_and_the_recipient_gets_supports_and_rules) {
    deployment all = deploy();
    veilfit_basket_collection *collection = collected(&all);
    veilfit_bytes *saved = NEW(bytes, frequent_itemsets_save, mined(&all, collection, 0, 0.5, 0));
    CHECK(same(heard.step, "level 2") && heard.done == 1);
    veilfit_frequent_itemsets *found = NEW(frequent_itemsets, frequent_itemsets_load, public_key(), BYTES(saved));
    size_t candidates[2];
    CHECK(GET(size_t, frequent_itemsets_len, found) == 3 && GET(size_t, frequent_itemsets_levels, found) == 2);
    OK(veilfit_frequent_itemsets_candidates(found, candidates, 2));
    CHECK(candidates[0] == 3 && candidates[1] == 1);
    CHECK(are_texts(NEW(strings, frequent_itemsets_items, found, 2), TEXTS("tea", "茶")));

    veilfit_task *task = run(&all, NEW(task, store_deliver_supports, all.store, found, "asker", "spring"));
    veilfit_bytes *delivery = NEW(bytes, task_take_bytes, task);
    veilfit_basket_schema *schema = NEW(basket_schema, basket_collection_schema, collection);
    veilfit_supports *supports =
        NEW(supports, owner_open_supports, all.owners[ASKER], schema, BYTES(delivery), "spring");
    uint64_t counts[3];
    CHECK(GET(size_t, supports_baskets, supports) == 4 && GET(size_t, supports_len, supports) == 3);
    OK(veilfit_supports_counts(supports, counts, 3));
    CHECK(counts[0] == 3 && counts[1] == 2 && counts[2] == 2);

    veilfit_rules *rules = NEW(rules, supports_rules, supports, 0.7);
    veilfit_rule rule;
    CHECK(GET(size_t, rules_len, rules) == 1);
    OK(veilfit_rules_get(rules, &rule, 1));
    CHECK(are_texts(NEW(strings, supports_items, supports, rule.antecedent), TEXTS("茶")));
    CHECK(rule.consequent == 0 && rule.support == 2 && rule.confidence == 1 && rule.lift > 1.333 && rule.lift < 1.334);

    CHECK(GET(size_t, frequent_itemsets_len, mined(&all, collection, 1, 0, 1)) == 3);
    REFUSED(INVALID_ARGUMENT, "not both", veilfit_store_mine_itemsets(all.store, collection, 1, 0.5, 0, 9, &task));
    REFUSED(RANGE, "limit of 2", veilfit_store_mine_itemsets(all.store, collection, 1, 0, 0, 2, &task));
}

TEST(an_owner_fetches_and_withdraws_its_baskets) {
    deployment all = deploy();
    veilfit_bytes *saved = NEW(bytes, basket_collection_save, collected(&all));
    veilfit_basket_collection *collection = NEW(basket_collection, basket_collection_load, public_key(), BYTES(saved));
    veilfit_basket_schema *schema = NEW(basket_schema, basket_collection_schema, collection);
    CHECK(are_texts(NEW(strings, basket_schema_items, schema), TEXTS("jam", "tea", "茶")));
    CHECK(GET(size_t, basket_schema_max_baskets, schema) == 10000000);

    veilfit_bytes *upload = NEW(bytes, basket_collection_fetch, collection, "ann", "may");
    veilfit_baskets *baskets = NEW(baskets, owner_open_baskets, all.owners[0], schema, BYTES(upload));
    veilfit_strings *items = NEW(strings, baskets_get, baskets, 0);
    CHECK(GET(size_t, baskets_len, baskets) == 3 && are_texts(items, TEXTS("tea", "茶")));
    REFUSED(INVALID_ARGUMENT, "past the end", veilfit_baskets_get(baskets, 3, &items));
    REFUSED(REFUSED, "only its owner", veilfit_owner_open_baskets(all.owners[1], schema, BYTES(upload), &baskets));

    veilfit_basket_collection *before = NEW(basket_collection, basket_collection_clone, collection);
    OK(veilfit_basket_collection_withdraw(collection, "ann", "may"));
    REFUSED(REFUSED, "used before", veilfit_basket_collection_add(collection, all.roster, BYTES(upload), NULL));
    CHECK(are_texts(NEW(strings, basket_collection_uploads, collection), TEXTS("bo", "may")));
    CHECK(GET(size_t, basket_collection_baskets, collection) == 1);
    CHECK(GET(size_t, basket_collection_baskets, before) == 4);

    veilfit_bytes *withdrawal = NEW(bytes, owner_withdrawal, all.owners[1], "may");
    veilfit_strings *name = NEW(strings, basket_collection_apply_withdrawal, before, all.roster, BYTES(withdrawal));
    CHECK(are_texts(name, TEXTS("bo", "may")) && GET(size_t, basket_collection_baskets, before) == 3);
}
