/* Logistic regression. */
#include <math.h>

#include "support.h"

static const char SCHEMA[] = "{\"labels\": [\"well\", \"ill\"], \"columns\": ["
                             "{\"name\": \"fever\", \"min\": 30, \"max\": 45, \"decimals\": 1}]}";

static veilfit_table_schema *schema(void) { return NEW(table_schema, table_schema_from_json, SCHEMA, strlen(SCHEMA)); }

static veilfit_bytes *upload(const veilfit_owner *owner, const char *id, double fever, const char *label) {
    veilfit_rows *rows = NEW(rows, rows_new, schema());
    OK(veilfit_rows_add_double(rows, ARRAY(double, fever, fever), TEXTS(label, label)));
    return NEW(bytes, owner_logistic_upload, owner, id, rows);
}

/* Two rows of each label. */
static veilfit_logistic_collection *collected(const deployment *all) {
    veilfit_logistic_collection *collection = NEW(logistic_collection, logistic_collection_new, public_key(), schema());
    veilfit_bytes *ann = upload(all->owners[0], "1", 37, "well"), *bo = upload(all->owners[1], "1", 39, "ill");
    CHECK(are_texts(NEW(strings, logistic_collection_add, collection, all->roster, BYTES(ann)), TEXTS("ann", "1")));
    OK(veilfit_logistic_collection_add(collection, all->roster, BYTES(bo), NULL));
    REFUSED(REFUSED, "used before", veilfit_logistic_collection_add(collection, all->roster, BYTES(bo), NULL));
    return collection;
}

static veilfit_encrypted_logistic_model *trained(const deployment *all, size_t iterations) {
    veilfit_task *task = NEW(task, store_train_logistic, all->store, collected(all), "run", TEXTS("bo"), 1, iterations);
    return NEW(encrypted_logistic_model, task_take_encrypted_logistic_model, run(all, task));
}

TEST(a_logistic_collection_is_saved_and_its_uploads_withdrawn) {
    deployment all = deploy();
    veilfit_logistic_collection *first = collected(&all), *out;
    veilfit_logistic_collection *second = NEW(logistic_collection, logistic_collection_clone, first);
    OK(veilfit_logistic_collection_withdraw(second, "ann", "1"));
    veilfit_bytes *saved = NEW(bytes, logistic_collection_save, second);
    second = NEW(logistic_collection, logistic_collection_load, public_key(), BYTES(saved));
    CHECK(GET(size_t, logistic_collection_rows, first) == 4 && GET(size_t, logistic_collection_rows, second) == 2);
    CHECK(are_texts(NEW(strings, logistic_collection_uploads, second), TEXTS("bo", "1")));
    veilfit_table_schema *kept = NEW(table_schema, logistic_collection_schema, second);
    CHECK(are_texts(NEW(strings, table_schema_labels, kept), TEXTS("ill", "well")));

    veilfit_bytes *withdrawal = NEW(bytes, owner_withdrawal, all.owners[1], "1");
    OK(veilfit_logistic_collection_apply_withdrawal(second, all.roster, BYTES(withdrawal), NULL));
    CHECK(GET(size_t, logistic_collection_rows, second) == 0);

    const char one[] = "{\"labels\": [\"ill\"], \"columns\": [{\"name\": \"age\", \"min\": 0, \"max\": 120}]}";
    veilfit_table_schema *one_label = NEW(table_schema, table_schema_from_json, one, strlen(one));
    REFUSED(INVALID_ARGUMENT, "two labels", veilfit_logistic_collection_new(public_key(), one_label, &out));
    veilfit_task *task;
    REFUSED(INVALID_ARGUMENT, "C is from", veilfit_store_train_logistic(all.store, first, "run", NULL, 0, 0, 0, &task));
}

SLOW_TEST(a_logistic_model_predicts_at_its_recipient_and_at_the_store) {
    deployment all = deploy();
    veilfit_bytes *saved = NEW(bytes, encrypted_logistic_model_save, trained(&all, 0)), *out;
    veilfit_encrypted_logistic_model *kept =
        NEW(encrypted_logistic_model, encrypted_logistic_model_load, public_key(), BYTES(saved));
    REFUSED(REFUSED, "not named", veilfit_encrypted_logistic_model_delivery(kept, "ann", &out));
    veilfit_bytes *delivery = NEW(bytes, encrypted_logistic_model_delivery, kept, "bo");
    veilfit_logistic_model *model = NEW(logistic_model, owner_logistic_model, all.owners[1],
                                        NEW(table_schema, encrypted_logistic_model_schema, kept), "run", BYTES(delivery));
    const char *json = veilfit_strings_get(NEW(strings, logistic_model_to_json, model), 0);
    model = NEW(logistic_model, logistic_model_from_json, json, strlen(json));
    CHECK(GET(size_t, logistic_model_rows, model) == 4 && GET(double, logistic_model_gradient_norm, model) < 0.001);

    /* The rows are at -1 and 1 once standardised, so the weight solves w = 4 / (1 + e^w): 1.0426. */
    veilfit_rows *rows = NEW(rows, rows_new, NEW(table_schema, logistic_model_schema, model));
    OK(veilfit_rows_add_double(rows, ARRAY(double, 39, 36), NULL, 0));
    double probabilities[4];
    size_t plain_labels[2], labels[2];
    OK(veilfit_logistic_model_probabilities(model, rows, probabilities, 4));
    CHECK(fabs(probabilities[0] - 0.7394) < 0.001 && fabs(probabilities[3] - 0.8895) < 0.001);
    OK(veilfit_logistic_model_predict(model, rows, plain_labels, 2));

    veilfit_bytes *query = NEW(bytes, owner_logistic_query, all.owners[ASKER], rows);
    veilfit_task *task = run(&all, NEW(task, store_classify_logistic, all.store, kept, BYTES(query)));
    veilfit_bytes *answer = NEW(bytes, task_take_bytes, task);
    OK(veilfit_owner_logistic_labels(all.owners[ASKER], BYTES(query), BYTES(answer), labels, 2));
    CHECK(plain_labels[0] == 0 && plain_labels[1] == 1 && labels[0] == 0 && labels[1] == 1);
    veilfit_strings *names = NEW(strings, owner_logistic_label_names, all.owners[ASKER],
                                 NEW(table_schema, logistic_model_schema, model), BYTES(query), BYTES(answer));
    CHECK(same(veilfit_strings_get(names, 0), "ill") && same(veilfit_strings_get(names, 1), "well"));
}

SLOW_TEST(an_unconverged_logistic_model_is_an_error) {
    deployment all = deploy();
    veilfit_bytes *delivery = NEW(bytes, encrypted_logistic_model_delivery, trained(&all, 1), "bo");
    veilfit_logistic_model *out;
    REFUSED(NOT_CONVERGED, "norm", veilfit_owner_logistic_model(all.owners[1], schema(), "run", BYTES(delivery), &out));
}
