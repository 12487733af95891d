/* The network inside one process. */
#include "support.h"

static veilfit_task *square(const deployment *all) {
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(3));
    return NEW(task, store_multiply, all->store, x, x);
}

static bool made_nine(veilfit_task *task) {
    return are_ints(decrypted(NEW(ciphertexts, task_take_ciphertexts, task)), INTS(9));
}

/* Starts the store's task, and steps until the lead is asked for it. */
static veilfit_task *asked(const deployment *all) {
    veilfit_task *task = square(all);
    veilfit_event event;
    OK(veilfit_local_network_start(all->net, "store", task));
    while ((event = GET(veilfit_event, local_network_next_event, all->net)).kind != VEILFIT_EVENT_JOB)
        CHECK(event.kind != VEILFIT_EVENT_DONE);
    CHECK(same(event.peer, "lead") && strstr((const char *)event.bytes, "\"job\":\"multiply\""));
    return task;
}

TEST(the_leads_host_refuses_one_job_and_allows_the_next) {
    deployment all = deploy();
    veilfit_ciphertexts *out;
    veilfit_task *task = asked(&all);
    REFUSED(INVALID_ARGUMENT, "a reason", veilfit_local_network_refuse(all.net, ""));
    OK(veilfit_local_network_refuse(all.net, "closed today"));
    REFUSED(REFUSED, "the host of lead refuses the job: closed today", veilfit_local_network_run(all.net));
    REFUSED(REFUSED, "closed today", veilfit_task_take_ciphertexts(task, &out));
    REFUSED(INVALID_ARGUMENT, "only after its event", veilfit_local_network_refuse(all.net, "too late"));

    task = asked(&all);
    REFUSED(INVALID_ARGUMENT, "not done", veilfit_task_take_ciphertexts(task, &out));
    OK(veilfit_local_network_run(all.net));
    CHECK(made_nine(task));
}

TEST(a_run_is_cancelled_and_a_server_removed) {
    deployment all = deploy();
    asked(&all);
    OK(veilfit_local_network_cancel(all.net));
    CHECK(made_nine(run(&all, square(&all))));

    asked(&all);
    OK(veilfit_local_network_remove_server(all.net, "lead"));
    REFUSED(PEER_GONE, "lead", veilfit_local_network_run(all.net));
    OK(veilfit_local_network_add_server(all.net, "lead", NEW(task, node_serve, all.nodes[1])));
    CHECK(made_nine(run(&all, square(&all))));
}

TEST(a_task_that_a_network_refuses_stays_as_it_was) {
    deployment all = enrol();
    start(&all, "lead");
    veilfit_node *lead = NEW(node, node_new, all.identities[1], all.shares[1], all.roster);
    veilfit_task *serving = NEW(task, node_serve, lead), *task = square(&all);
    REFUSED(INVALID_ARGUMENT, "cannot be a server", veilfit_local_network_add_server(all.net, "store", task));
    REFUSED(INVALID_ARGUMENT, "never ends", veilfit_local_network_start(all.net, "lead", serving));
    REFUSED(BUSY, "already has a task", veilfit_local_network_start(all.net, "node 1", task));
    OK(veilfit_local_network_start(all.net, "store", task));
    REFUSED(BUSY, "already has a task", veilfit_local_network_add_server(all.net, "store", serving));
    OK(veilfit_local_network_add_server(all.net, "lead", serving));
    REFUSED(INVALID_ARGUMENT, "taken the task over", veilfit_task_peer_gone(task, "lead"));
    CHECK(GET(veilfit_traffic, local_network_traffic, all.net).messages == 0);
    OK(veilfit_local_network_run(all.net));
    CHECK(made_nine(task));

    veilfit_traffic traffic = GET(veilfit_traffic, local_network_traffic, all.net);
    CHECK(traffic.flights >= 2 && traffic.messages >= traffic.flights && traffic.bytes > 2 * KEY_BYTES);
}
