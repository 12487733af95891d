/* Federated naive Bayes. Five clinics train one classifier through a server. No row leaves its clinic, and the server
 * and any three clinics together learn only the sum of what the other two have.
 *
 * All parties run in this process, but each uses only its own secrets. The patients are made up. */
#include <math.h>
#include <string.h>

#include "host.h"

constexpr int CLINICS = 5;
constexpr int COLUMNS = 3;
constexpr int LABELS = 2;

static const char *const NAMES[CLINICS] = {"central", "east", "north", "south", "west"};
static const int PATIENTS[CLINICS] = {20000, 900, 12, 3000, 150};
/* Of a hundred patients. The north sees no flu at all. */
static const int WITH_FLU[CLINICS] = {30, 60, 0, 20, 45};

static const char SCHEMA[] = "{\"labels\": [\"cold\", \"flu\"], \"columns\": ["
                             "{\"name\": \"temperature\", \"min\": 30, \"max\": 45, \"decimals\": 1},"
                             "{\"name\": \"days\", \"min\": 0, \"max\": 365},"
                             "{\"name\": \"cough\", \"categories\": [\"none\", \"dry\", \"wet\"]}]}";

/* Reads one clinic's patients a row at a time. The tally stays the same size however many there are. */
static veilfit_bayes_tally *count_patients(int clinic, const veilfit_table_schema *schema) {
    veilfit_bayes_tally *tally;
    veilfit_rows *rows;
    check(veilfit_bayes_tally_new(schema, &tally));
    check(veilfit_rows_new(schema, &rows));
    for (int i = 0; i < PATIENTS[clinic]; i++) {
        bool flu = rand() % 100 < WITH_FLU[clinic];
        const char *label = flu ? "flu" : "cold";
        double cells[COLUMNS] = {36.5 + 1.5 * flu + rand() % 20 / 10.0, rand() % (flu ? 5 : 9), flu ? 1 : 2};
        if (rand() % 3 == 0) cells[2] = rand() % 3;
        if (rand() % 10 == 0) cells[0] = NAN; /* Not measured. */
        check(veilfit_rows_add_double(rows, cells, COLUMNS, &label, 1));
        check(veilfit_bayes_tally_add(tally, rows));
        check(veilfit_rows_clear(rows));
    }
    veilfit_rows_free(rows);
    return tally;
}

static veilfit_identity *new_identity(veilfit_public_identity **public_half) {
    veilfit_identity *identity;
    check(veilfit_identity_generate(&identity));
    check(veilfit_identity_public(identity, public_half));
    return identity;
}

/* Prints the model's view of two new patients, and says whether it is the expected one. */
static bool diagnose(const veilfit_bayes_model *model, const veilfit_table_schema *schema) {
    const char *cells[2 * COLUMNS] = {"39.4", "2", "dry", "37.1", "", "wet"};
    veilfit_rows *rows;
    veilfit_strings *labels;
    size_t best[2];
    double chances[2 * LABELS];
    check(veilfit_rows_new(schema, &rows));
    check(veilfit_rows_add_text(rows, cells, 2 * COLUMNS, nullptr, 0));
    check(veilfit_bayes_model_predict(model, rows, best, 2));
    check(veilfit_bayes_model_probabilities(model, rows, chances, 2 * LABELS));
    check(veilfit_table_schema_labels(schema, &labels));
    for (int i = 0; i < 2; i++) {
        printf("    temperature %s, %s cough: %s (%.3f)\n", cells[i * COLUMNS], cells[i * COLUMNS + 2],
               veilfit_strings_get(labels, best[i]), chances[i * LABELS + best[i]]);
    }
    veilfit_strings_free(labels);
    veilfit_rows_free(rows);
    return best[0] == 1 && best[1] == 0;
}

int main() {
    /* Each party makes its own secrets. The roster of their public halves and the schema are agreed beforehand. */
    veilfit_table_schema *schema;
    veilfit_federation *federation;
    veilfit_public_identity *public_identity;
    veilfit_identity *server_identity = new_identity(&public_identity), *identities[CLINICS];
    veilfit_secret_key *keys[CLINICS];
    check(veilfit_table_schema_from_json(SCHEMA, strlen(SCHEMA), &schema));
    check(veilfit_federation_new("server", public_identity, &federation));
    veilfit_public_identity_free(public_identity);
    for (int i = 0; i < CLINICS; i++) {
        veilfit_public_key *public_key;
        identities[i] = new_identity(&public_identity);
        check(veilfit_secret_key_generate_unsplittable(VEILFIT_DEFAULT_KEY_BITS, &keys[i]));
        check(veilfit_secret_key_public_key(keys[i], &public_key));
        check(veilfit_federation_add(federation, NAMES[i], public_identity, public_key));
        veilfit_public_identity_free(public_identity);
        veilfit_public_key_free(public_key);
    }

    /* Each party starts one task. A clinic's only peer is the server. */
    veilfit_local_network *network;
    veilfit_task *serving, *tasks[CLINICS];
    veilfit_aggregator *server;
    check(veilfit_local_network_new(&network));
    check(veilfit_aggregator_new(server_identity, federation, &server));
    check(veilfit_aggregator_train_bayes(server, schema, &serving));
    check(veilfit_local_network_start(network, "server", serving));
    for (int i = 0; i < CLINICS; i++) {
        veilfit_organisation *clinic;
        veilfit_bayes_tally *tally = count_patients(i, schema);
        printf("%-7s tallies %d patients\n", NAMES[i], PATIENTS[i]);
        check(veilfit_organisation_new(identities[i], keys[i], federation, &clinic));
        check(veilfit_organisation_train_bayes(clinic, tally, &tasks[i]));
        check(veilfit_local_network_start(network, NAMES[i], tasks[i]));
        veilfit_organisation_free(clinic);
        veilfit_bayes_tally_free(tally);
    }
    printf("server  relays the encrypted seeds and adds the masked tallies\n");
    check(veilfit_local_network_run(network));

    veilfit_bayes_model *model;
    check(veilfit_task_take_bayes_model(tasks[2], &model));
    printf("%-7s has seen no flu, but has the model like everyone else:\n", NAMES[2]);
    bool right = diagnose(model, schema);

    veilfit_bayes_model_free(model);
    veilfit_local_network_free(network);
    for (int i = 0; i < CLINICS; i++) {
        veilfit_task_free(tasks[i]);
        veilfit_secret_key_free(keys[i]);
        veilfit_identity_free(identities[i]);
    }
    veilfit_task_free(serving);
    veilfit_aggregator_free(server);
    veilfit_identity_free(server_identity);
    veilfit_federation_free(federation);
    veilfit_table_schema_free(schema);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
