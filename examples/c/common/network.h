/* A network inside one process: it carries the messages of every server's task. A real host runs the same loop
 * for one task, over its own transport. */
#ifndef NETWORK_H
#define NETWORK_H

#include <veilfit.h>

typedef struct network network;

/* Hears of each event, and of the name of the server whose task gave it. */
typedef void network_observer(const char *at, const veilfit_event *event);

/* `observer` may be NULL. */
network *network_new(network_observer *observer);

/* Gives the server `name` a task, in place of any that it has. Both are borrowed. */
void network_add(network *net, const char *name, veilfit_task *task);

/* Drives the tasks until each is done or waits for nothing that is on its way. Stops at the first that fails.
 * A task that sends to a name not on the network is told that this peer is gone. */
veilfit_error *network_run(network *net);

void network_free(network *net);

#endif
