/* Secure sum and federated Bayes. */
#include <math.h>

#include "support.h"

enum { MEMBERS = 3 };
static const char *const NAMES[MEMBERS + 1] = {"ann", "bo", "cy", "hub"};

typedef struct {
    veilfit_organisation *organisations[MEMBERS];
    veilfit_aggregator *server;
} parties;

static parties federate(void) {
    veilfit_identity *hub = new_identity(), *identities[MEMBERS];
    veilfit_secret_key *keys[MEMBERS];
    veilfit_federation *federation = NEW(federation, federation_new, "hub", NEW(public_identity, identity_public, hub));
    parties all;
    for (int i = 0; i < MEMBERS; i++) {
        REFUSED(INVALID_ARGUMENT, "3 or more", veilfit_aggregator_new(hub, federation, &all.server));
        identities[i] = new_identity();
        keys[i] = NEW(secret_key, secret_key_generate_unsplittable, 2048);
        OK(veilfit_federation_add(federation, NAMES[i], NEW(public_identity, identity_public, identities[i]),
                                  NEW(public_key, secret_key_public_key, keys[i])));
    }
    federation = RELOADED(federation, federation);
    CHECK(are_texts(NEW(strings, federation_names, federation), TEXTS("hub", "ann", "bo", "cy")));
    CHECK(GET(bool, public_identity_equals, NEW(public_identity, federation_identity, federation, "hub"),
              NEW(public_identity, identity_public, hub)));
    CHECK(same_bytes(NEW(bytes, public_key_save, NEW(public_key, federation_key, federation, "bo")),
                     NEW(bytes, public_key_save, NEW(public_key, secret_key_public_key, keys[1]))));
    for (int i = 0; i < MEMBERS; i++) {
        all.organisations[i] = NEW(organisation, organisation_new, identities[i], keys[i], federation);
        CHECK(are_texts(NEW(strings, organisation_name, all.organisations[i]), &NAMES[i], 1));
    }
    all.server = NEW(aggregator, aggregator_new, hub, federation);
    return all;
}

/* The organisations' tasks, then the server's. */
static veilfit_error *run_all(veilfit_task *tasks[MEMBERS + 1]) {
    veilfit_local_network *net = new_network();
    for (int i = 0; i <= MEMBERS; i++) OK(veilfit_local_network_start(net, NAMES[i], tasks[i]));
    return veilfit_local_network_run(net);
}

SLOW_TEST(a_secure_sum_reaches_everyone_unless_one_drops_out) {
    parties all = federate();
    veilfit_task *tasks[MEMBERS + 1];
    for (int i = 0; i < MEMBERS; i++) {
        tasks[i] = NEW(task, organisation_sum, all.organisations[i], plain(-50, 50, INTS(14 + i, -50)));
    }
    tasks[MEMBERS] = NEW(task, aggregator_sum, all.server, range(-50, 50), 2);
    OK(run_all(tasks));
    for (int i = 0; i <= MEMBERS; i++) CHECK(are_ints(NEW(plaintexts, task_take_sum, tasks[i]), INTS(45, -150)));

    veilfit_task *serving = NEW(task, aggregator_sum, all.server, range(-50, 50), 2);
    veilfit_event event;
    OK(veilfit_task_peer_gone(serving, "bo"));
    CHECK(same(veilfit_error_party(REFUSED(PEER_GONE, "bo is gone", veilfit_task_next_event(serving, &event))), "bo"));
}

SLOW_TEST(organisations_train_one_bayes_model) {
    parties all = federate();
    veilfit_column *sky = NEW(column, column_categorical, "sky", TEXTS("blue", "grey"));
    veilfit_table_schema *schema =
        NEW(table_schema, table_schema_new, ARRAY(const veilfit_column *, sky), TEXTS("dry", "wet"));
    const char *cells[MEMBERS] = {"blue", "blue", "grey"}, *labels[MEMBERS] = {"dry", "dry", "wet"};
    veilfit_task *tasks[MEMBERS + 1];
    for (int i = 0; i < MEMBERS; i++) {
        veilfit_rows *own = NEW(rows, rows_new, schema);
        veilfit_bayes_tally *tally = NEW(bayes_tally, bayes_tally_new, schema);
        OK(veilfit_rows_add_text(own, &cells[i], 1, &labels[i], 1));
        OK(veilfit_bayes_tally_add(tally, own));
        CHECK(GET(uint64_t, bayes_tally_rows, tally) == 1);
        tasks[i] = NEW(task, organisation_train_bayes, all.organisations[i], tally);
    }
    tasks[MEMBERS] = NEW(task, aggregator_train_bayes, all.server, schema);
    OK(run_all(tasks));

    for (int i = 0; i <= MEMBERS; i++) {
        veilfit_bayes_model *model = NEW(bayes_model, task_take_bayes_model, tasks[i]);
        const char *json = veilfit_strings_get(NEW(strings, bayes_model_to_json, model), 0);
        model = NEW(bayes_model, bayes_model_from_json, json, strlen(json));
        veilfit_rows *asked = NEW(rows, rows_new, NEW(table_schema, bayes_model_schema, model));
        OK(veilfit_rows_add_text(asked, TEXTS("grey", "green"), NULL, 0));
        size_t best[2];
        double chances[4];
        REFUSED(INVALID_ARGUMENT, "result has 4", veilfit_bayes_model_probabilities(model, asked, chances, 2));
        OK(veilfit_bayes_model_predict(model, asked, best, 2));
        OK(veilfit_bayes_model_probabilities(model, asked, chances, 4));
        /* Grey is 2 * 1/4 against 1 * 2/3. Green is unknown, which leaves the priors. */
        CHECK(best[0] == 1 && fabs(chances[1] - 4.0 / 7) < 1e-12 && best[1] == 0 && fabs(chances[2] - 2.0 / 3) < 1e-12);
    }
}
