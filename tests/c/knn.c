/* Private kNN. */
#include "support.h"

static const char SCHEMA[] = "{\"labels\": [\"tall\", \"short\"], \"columns\": ["
                             "{\"name\": \"height\", \"min\": 0, \"max\": 3, \"decimals\": 2}]}";

static veilfit_rows *no_rows(void) {
    return NEW(rows, rows_new, NEW(table_schema, table_schema_from_json, SCHEMA, strlen(SCHEMA)));
}

static veilfit_rows *training_rows(void) {
    veilfit_rows *rows = no_rows();
    OK(veilfit_rows_add_double(rows, ARRAY(double, 1.5, 1.55, 1.6, 1.9, 2.0),
                               TEXTS("short", "short", "tall", "tall", "tall")));
    return rows;
}

/* Runs a task by hand until it waits or is done, passing what it sends to the other. Refuses jobs if given a reason. */
static veilfit_error *take_turn(veilfit_task *task, const char *name, veilfit_task *other, const char *reason,
                                bool *done) {
    veilfit_event event;
    do {
        veilfit_error *error = veilfit_task_next_event(task, &event);
        if (error) return error;
        if (event.kind == VEILFIT_EVENT_SEND) OK(veilfit_task_receive(other, name, event.bytes, event.len));
        if (event.kind == VEILFIT_EVENT_JOB) {
            CHECK(strlen((const char *)event.bytes) == event.len && strstr((const char *)event.bytes, "\"rows\":2"));
            if (reason) OK(veilfit_task_refuse(task, reason));
        }
    } while (event.kind != VEILFIT_EVENT_WAITING && event.kind != VEILFIT_EVENT_DONE);
    *done = event.kind == VEILFIT_EVENT_DONE;
    return NULL;
}

/* The message loop of both hosts. */
static veilfit_error *converse(veilfit_task *serving, veilfit_task *asking, const char *reason) {
    for (int turn = 0; turn < 10000; turn++) {
        bool done;
        veilfit_error *error = take_turn(asking, "client", serving, NULL, &done);
        if (error || done) return error;
        OK(take_turn(serving, "model owner", asking, reason, &done));
    }
    fail(__FILE__, __LINE__, "the client's task", "never ends");
}

TEST(a_knn_client_is_refused_and_then_gets_its_labels_from_a_saved_model) {
    veilfit_identity *owner = new_identity(), *asker = new_identity();
    veilfit_bytes *saved = NEW(bytes, knn_model_save, NEW(knn_model, knn_model_new, training_rows(), 3), owner);
    veilfit_knn_model *model = NEW(knn_model, knn_model_load, owner, BYTES(saved)), *out;
    REFUSED(KEY_MISMATCH, "another identity", veilfit_knn_model_load(asker, BYTES(saved), &out));
    CHECK(GET(size_t, knn_model_rows, model) == 5 && GET(size_t, knn_model_k, model) == 3);

    veilfit_knn_client *client = NEW(knn_client, knn_client_new, asker, NEW(public_identity, identity_public, owner),
                                     NEW(table_schema, knn_model_schema, model));
    veilfit_rows *queries = no_rows();
    OK(veilfit_rows_add_text(queries, TEXTS("1.6", "1.8"), NULL, 0));
    veilfit_task *serving = NEW(task, knn_model_serve, model, owner, NEW(public_identity, identity_public, asker));
    REFUSED(INVALID_ARGUMENT, "only after its event", veilfit_task_refuse(serving, "too early"));
    REFUSED(REFUSED, "closed", converse(serving, NEW(task, knn_client_classify, client, queries), "closed"));
    veilfit_task *asking = NEW(task, knn_client_classify, client, queries);
    OK(converse(serving, asking, NULL));
    CHECK(GET(veilfit_event, task_next_event, asking).kind == VEILFIT_EVENT_DONE);

    size_t labels[2];
    REFUSED(INVALID_ARGUMENT, "the result has 2", veilfit_task_take_knn_labels(asking, labels, 1));
    OK(veilfit_task_take_knn_labels(asking, labels, 2));
    CHECK(labels[0] == 0 && labels[1] == 1);

    veilfit_event event;
    OK(veilfit_task_peer_gone(serving, "client"));
    REFUSED(PEER_GONE, "client", veilfit_task_next_event(serving, &event));
}

TEST(knn_refuses_a_large_k_and_a_client_that_was_not_let_in) {
    veilfit_knn_model *model = NEW(knn_model, knn_model_new, training_rows(), 1), *out;
    REFUSED(INVALID_ARGUMENT, "above the number of training rows", veilfit_knn_model_new(training_rows(), 6, &out));

    veilfit_identity *owner = new_identity();
    veilfit_knn_client *stranger =
        NEW(knn_client, knn_client_new, new_identity(), NEW(public_identity, identity_public, owner),
            NEW(table_schema, knn_model_schema, model));
    veilfit_task *serving =
        NEW(task, knn_model_serve, model, owner, NEW(public_identity, identity_public, new_identity()));
    REFUSED(LINK, "identities or schemas differ",
            converse(serving, NEW(task, knn_client_classify, stranger, training_rows()), NULL));
}
