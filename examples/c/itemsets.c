/* Frequent itemsets. Three shops upload their baskets and go offline. Two clouds find what sells together, and an
 * analyst gets the supports and derives rules. Neither cloud sees a basket or a support.
 *
 * All roles run in this process, but each uses only its own secrets. The baskets are made up. */
#include <string.h>

#include "host.h"

constexpr int SHOPS = 3;
constexpr int ANALYST = 3;
constexpr int STORE = 4;
constexpr int LEAD = 5;
constexpr int PARTIES = 6;
constexpr int ITEMS = 8;

static const char *const NAMES[PARTIES] = {"harbour", "market", "station", "analyst", "store", "lead"};
static const char *const ITEM_NAMES[ITEMS] = {"bread", "butter", "jam", "pasta", "pesto", "milk", "tea", "soap"};
/* The chance in a hundred of buying each item: without the one before it, and with it. */
static const int CHANCES[ITEMS][2] = {{50, 50}, {5, 70}, {5, 60}, {30, 30}, {2, 80}, {40, 40}, {20, 20}, {4, 4}};

static veilfit_baskets *sell(const veilfit_basket_schema *schema, int customers) {
    veilfit_baskets *baskets;
    check(veilfit_baskets_new(schema, &baskets));
    for (int customer = 0; customer < customers; customer++) {
        const char *basket[ITEMS];
        size_t count = 0;
        bool bought = false;
        for (int item = 0; item < ITEMS; item++) {
            bought = rand() % 100 < CHANCES[item][bought];
            if (bought) basket[count++] = ITEM_NAMES[item];
        }
        check(veilfit_baskets_add(baskets, basket, count));
    }
    return baskets;
}

/* Makes one party's secrets, and puts their public halves on the roster. Only owners get an `owner_key`. */
static veilfit_identity *enrol(int party, const veilfit_public_key *key, veilfit_roster *roster,
                               veilfit_owner_secret_key **owner_key) {
    veilfit_identity *identity;
    veilfit_public_identity *known_as;
    veilfit_owner_public_key *encrypts_to = nullptr;
    check(veilfit_identity_generate(&identity));
    check(veilfit_identity_public(identity, &known_as));
    if (party < STORE) {
        check(veilfit_owner_secret_key_generate(key, owner_key));
        check(veilfit_owner_secret_key_public_key(*owner_key, &encrypts_to));
        check(veilfit_roster_add_owner(roster, NAMES[party], known_as, encrypts_to));
    } else {
        veilfit_role role = party == STORE ? VEILFIT_ROLE_STORE : VEILFIT_ROLE_LEAD;
        check(veilfit_roster_add_server(roster, NAMES[party], role, known_as));
    }
    veilfit_owner_public_key_free(encrypts_to);
    veilfit_public_identity_free(known_as);
    return identity;
}

/* Runs a task of the store's, and prints what the lead learns on the way. */
static void run(veilfit_local_network *network, veilfit_task *task) {
    veilfit_event event;
    check(veilfit_local_network_start(network, "store", task));
    do {
        check(veilfit_local_network_next_event(network, &event));
        /* A host that objects would call veilfit_local_network_refuse here. */
        if (event.kind == VEILFIT_EVENT_JOB) printf("lead     is asked for %s\n", (const char *)event.bytes);
        if (event.kind == VEILFIT_EVENT_PROGRESS && event.done == 0 && strcmp(event.peer, "lead") == 0)
            printf("lead     learns that %s has %llu candidates\n", event.step, (unsigned long long)event.total);
    } while (event.kind != VEILFIT_EVENT_DONE);
}

static void print_items(const veilfit_supports *supports, size_t itemset) {
    veilfit_strings *items;
    check(veilfit_supports_items(supports, itemset, &items));
    for (size_t i = 0; i < veilfit_strings_len(items); i++) printf(" %s", veilfit_strings_get(items, i));
    veilfit_strings_free(items);
}

static size_t print_rules(const veilfit_supports *supports, double min_confidence) {
    veilfit_rules *list;
    size_t count;
    check(veilfit_supports_rules(supports, min_confidence, &list));
    check(veilfit_rules_len(list, &count));
    veilfit_rule *rules = allocate((count + 1) * sizeof *rules);
    check(veilfit_rules_get(list, rules, count));
    printf("\nbaskets  confidence  lift\n");
    for (size_t i = 0; i < count; i++) {
        printf("%7llu  %10.2f  %4.2f ", (unsigned long long)rules[i].support, rules[i].confidence, rules[i].lift);
        print_items(supports, rules[i].antecedent);
        printf(" =>");
        print_items(supports, rules[i].consequent);
        printf("\n");
    }
    free(rules);
    veilfit_rules_free(list);
    return count;
}

int main() {
    /* The dealer splits a key between the two clouds and forgets it. */
    veilfit_secret_key *whole;
    veilfit_key_share *shares[2];
    veilfit_public_key *key;
    check(veilfit_secret_key_generate(VEILFIT_DEFAULT_KEY_BITS, &whole));
    check(veilfit_secret_key_split(whole, 2, 2, shares));
    check(veilfit_secret_key_public_key(whole, &key));
    veilfit_secret_key_free(whole);

    veilfit_roster *roster;
    veilfit_basket_schema *schema;
    veilfit_identity *identities[PARTIES];
    veilfit_owner_secret_key *owner_keys[PARTIES] = {};
    check(veilfit_roster_new(key, &roster));
    check(veilfit_basket_schema_new(ITEM_NAMES, ITEMS, &schema));
    for (int party = 0; party < PARTIES; party++) identities[party] = enrol(party, key, roster, &owner_keys[party]);

    veilfit_basket_collection *collection;
    check(veilfit_basket_collection_new(key, schema, &collection));
    for (int party = 0; party < SHOPS; party++) {
        int customers = 1000 * (party + 1);
        veilfit_baskets *baskets = sell(schema, customers);
        veilfit_owner *shop;
        veilfit_bytes *upload;
        check(veilfit_owner_new(identities[party], owner_keys[party], roster, &shop));
        check(veilfit_owner_basket_upload(shop, "week 1", baskets, &upload));
        printf("%-8s encrypts %d baskets under its own key: %zu bytes\n", NAMES[party], customers,
               veilfit_bytes_len(upload));
        check(veilfit_basket_collection_add(collection, roster, BYTES(upload), nullptr));
        veilfit_bytes_free(upload);
        veilfit_owner_free(shop);
        veilfit_baskets_free(baskets);
    }

    veilfit_local_network *network;
    veilfit_store *store;
    veilfit_node *lead;
    veilfit_task *serving, *mining, *delivering;
    check(veilfit_store_new(identities[STORE], shares[0], roster, &store));
    check(veilfit_node_new(identities[LEAD], shares[1], roster, &lead));
    check(veilfit_node_serve(lead, &serving));
    check(veilfit_local_network_new(&network));
    check(veilfit_local_network_add_server(network, "lead", serving));

    /* Itemsets of any size that are in a tenth of all baskets. */
    veilfit_frequent_itemsets *found;
    size_t frequent;
    check(veilfit_store_mine_itemsets(store, collection, 0, 0.1, 0, VEILFIT_DEFAULT_MAX_CANDIDATES, &mining));
    run(network, mining);
    check(veilfit_task_take_frequent_itemsets(mining, &found));
    check(veilfit_frequent_itemsets_len(found, &frequent));
    printf("store    learns which %zu itemsets are frequent\n", frequent);

    veilfit_bytes *delivery;
    check(veilfit_store_deliver_supports(store, found, "analyst", "week 1", &delivering));
    run(network, delivering);
    check(veilfit_task_take_bytes(delivering, &delivery));

    veilfit_owner *analyst;
    veilfit_supports *supports;
    check(veilfit_owner_new(identities[ANALYST], owner_keys[ANALYST], roster, &analyst));
    check(veilfit_owner_open_supports(analyst, schema, BYTES(delivery), "week 1", &supports));
    printf("analyst  opens their supports, and derives the rules that hold three times in four\n");
    size_t rules = print_rules(supports, 0.75);

    veilfit_local_network_free(network);
    veilfit_supports_free(supports);
    veilfit_owner_free(analyst);
    veilfit_bytes_free(delivery);
    veilfit_frequent_itemsets_free(found);
    veilfit_task_free(delivering);
    veilfit_task_free(mining);
    veilfit_task_free(serving);
    veilfit_node_free(lead);
    veilfit_store_free(store);
    veilfit_basket_collection_free(collection);
    veilfit_basket_schema_free(schema);
    veilfit_roster_free(roster);
    veilfit_public_key_free(key);
    for (int i = 0; i < 2; i++) veilfit_key_share_free(shares[i]);
    for (int party = 0; party < PARTIES; party++) {
        veilfit_identity_free(identities[party]);
        veilfit_owner_secret_key_free(owner_keys[party]);
    }
    return rules > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
