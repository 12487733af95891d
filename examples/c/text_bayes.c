/* Naive Bayes on encrypted text. Two owners upload labelled documents, three servers train on them, and an asker
 * gets labels for documents of its own. No server sees a word, a count or a label.
 *
 * All roles run in this process, but each uses only its own secrets. Run it from the top of the repository. */
#include <string.h>

#include "host.h"

constexpr int SERVERS = 3;
constexpr int OWNERS = 3;
constexpr int ASKER = 2;
constexpr int MAX_ROWS = 100;

static const char *const SERVER_NAMES[SERVERS] = {"store", "lead", "node"};
static const veilfit_role ROLES[SERVERS] = {VEILFIT_ROLE_STORE, VEILFIT_ROLE_LEAD, VEILFIT_ROLE_NODE};
static const char *const OWNER_NAMES[OWNERS] = {"north", "south", "asker"};
static const char *const CLASSES[] = {"cooking", "sport", "weather"};

/* One owner's file, in which each line is a label, a tab and a text. */
typedef struct {
    size_t count;
    const char *labels[MAX_ROWS], *texts[MAX_ROWS];
    char lines[MAX_ROWS][512];
} rows;

static veilfit_documents *read_documents(const char *owner, const veilfit_text_features *features, rows *out) {
    char path[100];
    snprintf(path, sizeof path, "examples/data/text/%s.tsv", owner);
    FILE *file = required(fopen(path, "r"), path);
    for (out->count = 0; out->count < MAX_ROWS && fgets(out->lines[out->count], sizeof *out->lines, file);
         out->count++) {
        out->labels[out->count] = strtok(out->lines[out->count], "\t");
        out->texts[out->count] = strtok(nullptr, "\n");
    }
    fclose(file);

    veilfit_documents *documents;
    check(veilfit_documents_new(features, &documents));
    check(veilfit_documents_add_texts(documents, out->texts, nullptr, out->count));
    return documents;
}

static veilfit_public_key *deal(veilfit_key_share *shares[SERVERS]) {
    printf("dealer  makes a %d-bit key, splits it 3 of 3, and forgets it\n", VEILFIT_DEFAULT_KEY_BITS);
    veilfit_secret_key *secret;
    veilfit_public_key *key;
    check(veilfit_secret_key_generate(VEILFIT_DEFAULT_KEY_BITS, &secret));
    check(veilfit_secret_key_public_key(secret, &key));
    check(veilfit_secret_key_split(secret, SERVERS, SERVERS, shares));
    veilfit_secret_key_free(secret);
    return key;
}

static veilfit_identity *enrol_server(veilfit_roster *roster, const char *name, veilfit_role role) {
    veilfit_identity *identity;
    veilfit_public_identity *public_identity;
    check(veilfit_identity_generate(&identity));
    check(veilfit_identity_public(identity, &public_identity));
    check(veilfit_roster_add_server(roster, name, role, public_identity));
    veilfit_public_identity_free(public_identity);
    return identity;
}

static veilfit_owner *enrol_owner(veilfit_roster *roster, const char *name, const veilfit_public_key *key) {
    veilfit_identity *identity;
    veilfit_public_identity *public_identity;
    veilfit_owner_secret_key *secret;
    veilfit_owner_public_key *public_key;
    veilfit_owner *owner;
    check(veilfit_identity_generate(&identity));
    check(veilfit_identity_public(identity, &public_identity));
    check(veilfit_owner_secret_key_generate(key, &secret));
    check(veilfit_owner_secret_key_public_key(secret, &public_key));
    check(veilfit_roster_add_owner(roster, name, public_identity, public_key));
    check(veilfit_owner_new(identity, secret, roster, &owner));
    veilfit_identity_free(identity);
    veilfit_public_identity_free(public_identity);
    veilfit_owner_secret_key_free(secret);
    veilfit_owner_public_key_free(public_key);
    return owner;
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    printf("veilfit %s, %s kernel. The sample corpus is written for this project and model-labelled.\n\n",
           veilfit_version(), veilfit_kernel_name());

    /* The key, the roster and the schema are public. The roster has the default rules. */
    veilfit_key_share *shares[SERVERS];
    veilfit_public_key *key = deal(shares);
    veilfit_roster *roster;
    veilfit_identity *identities[SERVERS];
    veilfit_owner *owners[OWNERS];
    check(veilfit_roster_new(key, &roster));
    for (int i = 0; i < SERVERS; i++) identities[i] = enrol_server(roster, SERVER_NAMES[i], ROLES[i]);
    for (int i = 0; i < OWNERS; i++) owners[i] = enrol_owner(roster, OWNER_NAMES[i], key);
    veilfit_text_features *features;
    veilfit_text_schema *schema;
    check(veilfit_text_features_hashed(VEILFIT_DEFAULT_BUCKETS, &features));
    check(veilfit_text_schema_new(CLASSES, 3, features, /* uploads */ 10, /* count in each */ 1000, &schema));

    /* Each server starts from its own identity and share. */
    veilfit_local_network *network;
    veilfit_store *store;
    check(veilfit_local_network_new(&network));
    check(veilfit_store_new(identities[0], shares[0], roster, &store));
    for (int i = 1; i < SERVERS; i++) {
        veilfit_node *node;
        veilfit_task *serving;
        check(veilfit_node_new(identities[i], shares[i], roster, &node));
        check(veilfit_node_serve(node, &serving));
        check(veilfit_local_network_add_server(network, SERVER_NAMES[i], serving));
        veilfit_task_free(serving);
        veilfit_node_free(node);
        printf("%-7s serves with share %d\n", SERVER_NAMES[i], i + 1);
    }

    /* Owners upload and go offline. The store takes the uploads alone. */
    static rows file;
    veilfit_text_corpus *corpus;
    check(veilfit_text_corpus_new(key, schema, &corpus));
    for (int i = 0; i < ASKER; i++) {
        veilfit_documents *documents = read_documents(OWNER_NAMES[i], features, &file);
        veilfit_bytes *upload;
        check(veilfit_owner_text_upload(owners[i], schema, "first", documents, file.labels, file.count, &upload));
        printf("%-7s encrypts the counts of %zu documents: %zu bytes\n", OWNER_NAMES[i], file.count,
               veilfit_bytes_len(upload));
        check(veilfit_text_corpus_add(corpus, roster, BYTES(upload), nullptr));
        printf("store   checks the signature and adds the upload\n");
        veilfit_bytes_free(upload);
        veilfit_documents_free(documents);
    }

    printf("store   trains with the lead and the node; the model stays encrypted\n");
    veilfit_task *task;
    veilfit_text_model *model;
    check(veilfit_store_train_text(store, corpus, &task));
    check(veilfit_local_network_start(network, "store", task));
    check(veilfit_local_network_run(network));
    check(veilfit_task_take_text_model(task, &model));
    veilfit_task_free(task);

    veilfit_documents *questions = read_documents(OWNER_NAMES[ASKER], features, &file);
    veilfit_bytes *query, *answer;
    check(veilfit_owner_text_query(owners[ASKER], schema, questions, &query));
    printf("asker   seals %zu documents\n", file.count);

    printf("store   classifies them with the lead and the node, under the asker's key\n");
    check(veilfit_store_classify_text(store, model, BYTES(query), &task));
    check(veilfit_local_network_start(network, "store", task));
    check(veilfit_local_network_run(network));
    check(veilfit_task_take_bytes(task, &answer));
    veilfit_task_free(task);

    printf("asker   opens the labels:\n\n");
    size_t labels[MAX_ROWS], right = 0;
    veilfit_strings *classes;
    check(veilfit_owner_text_labels(owners[ASKER], BYTES(query), BYTES(answer), labels, file.count));
    check(veilfit_text_schema_classes(schema, &classes));
    for (size_t i = 0; i < file.count; i++) {
        const char *label = veilfit_strings_get(classes, labels[i]);
        printf("    %-8s %s\n", label, file.texts[i]);
        right += strcmp(label, file.labels[i]) == 0;
    }
    printf("\n%zu of %zu are the labels in the asker's file.\n", right, file.count);

    veilfit_local_network_free(network);
    veilfit_strings_free(classes);
    veilfit_bytes_free(answer);
    veilfit_bytes_free(query);
    veilfit_documents_free(questions);
    veilfit_text_model_free(model);
    veilfit_text_corpus_free(corpus);
    veilfit_text_schema_free(schema);
    veilfit_text_features_free(features);
    veilfit_store_free(store);
    veilfit_roster_free(roster);
    veilfit_public_key_free(key);
    for (int i = 0; i < OWNERS; i++) veilfit_owner_free(owners[i]);
    for (int i = 0; i < SERVERS; i++) {
        veilfit_identity_free(identities[i]);
        veilfit_key_share_free(shares[i]);
    }
    return right == file.count ? EXIT_SUCCESS : EXIT_FAILURE;
}
