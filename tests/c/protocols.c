/* Rosters, the message loop, and the protocols on vectors. */
#include <math.h>

#include "support.h"

static veilfit_plaintexts *result(const deployment *all, veilfit_task *task) {
    return decrypted(NEW(ciphertexts, task_take_ciphertexts, run(all, task)));
}

TEST(the_three_protocols_and_delivery) {
    deployment all = deploy();
    veilfit_ciphertexts *x = encrypted(-9, 9, INTS(-6, -2, 5)), *y = encrypted(-9, 9, INTS(-7, 0, 5));
    CHECK(are_ints(result(&all, NEW(task, store_multiply, all.store, x, y)), INTS(42, 0, 25)));
    CHECK(same(heard.step, "multiply") && heard.done == 3 && heard.total == 3);
    CHECK(are_ints(result(&all, NEW(task, store_compare, all.store, x, y)), INTS(1, -1, 0)));

    int8_t signs[3];
    veilfit_ciphertexts *logarithms, *was_positive;
    veilfit_task *task = run(&all, NEW(task, store_compare_openly, all.store, x, y));
    REFUSED(INVALID_ARGUMENT, "another type", veilfit_task_take_ciphertexts(task, &logarithms));
    REFUSED(INVALID_ARGUMENT, "result has 3", veilfit_task_take_signs(task, signs, 2));
    OK(veilfit_task_take_signs(task, signs, 3));
    CHECK(signs[0] == 1 && signs[1] == -1 && signs[2] == 0);
    REFUSED(INVALID_ARGUMENT, "has been taken", veilfit_task_take_signs(task, signs, 3));

    double values[3];
    OK(veilfit_task_take_logarithms(run(&all, NEW(task, store_ln, all.store, x)), &logarithms, &was_positive));
    OK(veilfit_plaintexts_to_double(decrypted(KEEP(ciphertexts, logarithms)), values, 3));
    CHECK(values[0] == 0 && values[1] == 0 && fabs(values[2] - log(5)) < 1e-6);
    CHECK(are_ints(decrypted(KEEP(ciphertexts, was_positive)), INTS(0, 0, 1)));

    veilfit_bytes *delivery = NEW(bytes, task_take_bytes, run(&all, NEW(task, store_deliver, all.store, x, "bo", "x")));
    veilfit_plaintexts *opened = NEW(plaintexts, owner_open, all.owners[1], BYTES(delivery), "x");
    CHECK(are_ints(opened, INTS(-6, -2, 5)) && are_texts(NEW(strings, owner_name, all.owners[1]), TEXTS("bo")));
    REFUSED(REFUSED, "another request", veilfit_owner_open(all.owners[1], BYTES(delivery), "y", &opened));
    REFUSED(KEY_MISMATCH, "this owner's key", veilfit_owner_open(all.owners[0], BYTES(delivery), "x", &opened));
    CHECK(same(heard.faulty, ""));
}

TEST(a_missing_node_is_named_and_a_missing_lead_ends_the_task) {
    deployment all = enrol();
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(3));
    start(&all, "node 1");
    CHECK(are_ints(result(&all, NEW(task, store_multiply, all.store, x, x)), INTS(9)) && same(heard.faulty, "node 1"));

    veilfit_event event;
    veilfit_task *task = NEW(task, store_multiply, all.store, x, x);
    OK(veilfit_task_peer_gone(task, "lead"));
    veilfit_error *error;
    while (!(error = veilfit_task_next_event(task, &event))) CHECK(event.kind != VEILFIT_EVENT_WAITING);
    REFUSED(PEER_GONE, "lead", error);
    REFUSED(INVALID_ARGUMENT, "is over", veilfit_task_next_event(task, &event));
}

TEST(freeing_a_task_cancels_it_and_bad_messages_are_errors) {
    deployment all = deploy();
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(3));
    veilfit_task *task = GET(veilfit_task *, store_multiply, all.store, x, x), *second;
    veilfit_event event = GET(veilfit_event, task_next_event, task);
    CHECK(event.kind == VEILFIT_EVENT_SEND && same(event.peer, "lead") && event.len > 0 && !event.fault && !event.step);
    REFUSED(BUSY, "already running", veilfit_store_ln(all.store, x, &second));
    REFUSED(INVALID_ARGUMENT, "not done", veilfit_task_take_ciphertexts(task, &x));
    REFUSED(INVALID_ARGUMENT, "not a peer", veilfit_task_receive(task, "stranger", event.bytes, event.len));
    size_t too_long = VEILFIT_MAX_MESSAGE_BYTES + 1;
    REFUSED(INVALID_ARGUMENT, "1 MiB", veilfit_task_receive(task, "lead", scratch_memory(too_long), too_long));
    veilfit_task_free(task);

    task = NEW(task, store_multiply, all.store, x, x);
    while (GET(veilfit_event, task_next_event, task).kind != VEILFIT_EVENT_WAITING) continue;
    OK(veilfit_task_receive(task, "lead", ARRAY(uint8_t, 0xff, 0xff, 0xff)));
    CHECK(same(veilfit_error_party(REFUSED(LINK, "", attempt(&all, task))), "lead"));
    CHECK(are_ints(result(&all, NEW(task, store_multiply, all.store, x, x)), INTS(9)));
}

TEST(a_task_outlives_what_it_was_made_from) {
    deployment all = deploy();
    veilfit_store *store = GET(veilfit_store *, store_new, all.identities[0], share(1), all.roster);
    veilfit_ciphertexts *x = GET(veilfit_ciphertexts *, ciphertexts_negate, encrypted(0, 9, INTS(4)));
    veilfit_task *task = NEW(task, store_multiply, store, x, x);
    veilfit_store_free(store);
    veilfit_ciphertexts_free(x);
    CHECK(are_ints(result(&all, task), INTS(16)));
}

TEST(rosters_decide_who_takes_part) {
    deployment all = deploy();
    veilfit_public_identity *stranger = NEW(public_identity, identity_public, new_identity());
    veilfit_roster *without = NEW(roster, roster_clone, all.roster);
    veilfit_store *store;
    REFUSED(INVALID_ARGUMENT, "not a veilfit_role", veilfit_roster_add_server(without, "new", 4, stranger));
    REFUSED(INVALID_ARGUMENT, "not a server", veilfit_roster_add_server(without, "new", VEILFIT_ROLE_OWNER, stranger));
    REFUSED(INVALID_ARGUMENT, "named lead", veilfit_roster_add_server(without, "lead", VEILFIT_ROLE_NODE, stranger));
    REFUSED(REFUSED, "not the store", veilfit_store_new(all.identities[1], share(2), all.roster, &store));
    OK(veilfit_roster_revoke_owner(without, "bo"));

    veilfit_ciphertexts *x = encrypted(0, 9, INTS(3));
    veilfit_task *task;
    OK(veilfit_store_set_roster(all.store, without));
    const veilfit_error *error = REFUSED(REFUSED, "not an owner", veilfit_store_deliver(all.store, x, "bo", "", &task));
    CHECK(same(veilfit_error_party(error), "bo"));
    OK(veilfit_store_set_roster(all.store, all.roster));
    OK(veilfit_node_set_roster(all.nodes[1], without));
    REFUSED(REFUSED, "not an owner", attempt(&all, NEW(task, store_deliver, all.store, x, "bo", "")));
}
