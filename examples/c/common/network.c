#include "network.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"

typedef struct letter {
    struct letter *next;
    const char *from;
    size_t len;
    uint8_t bytes[];
} letter;

typedef struct server {
    struct server *next;
    const char *name;
    veilfit_task *task; /* NULL between tasks; the letters wait for the next. */
    letter *letters;
} server;

struct network {
    server *servers;
    network_observer *observer;
};

network *network_new(network_observer *observer) {
    network *net = allocate(sizeof *net);
    net->observer = observer;
    return net;
}

/* The link to the server of this name, or the empty one at the end. */
static server **find(network *net, const char *name) {
    server **link = &net->servers;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    return link;
}

void network_add(network *net, const char *name, veilfit_task *task) {
    server **link = find(net, name);
    if (!*link) *link = allocate(sizeof **link);
    (*link)->name = name;
    (*link)->task = task;
}

static veilfit_error *post(network *net, server *from, const veilfit_event *event) {
    server *to = *find(net, event->peer);
    if (!to) return veilfit_task_peer_gone(from->task, event->peer);
    letter **last = &to->letters;
    while (*last) last = &(*last)->next;
    *last = allocate(sizeof **last + event->len);
    (*last)->from = from->name;
    (*last)->len = event->len;
    memcpy((*last)->bytes, event->bytes, event->len);
    return NULL;
}

static veilfit_error *collect(server *at) {
    letter *first = at->letters;
    at->letters = first->next;
    veilfit_error *error = veilfit_task_receive(at->task, first->from, first->bytes, first->len);
    free(first);
    return error;
}

/* The message loop: runs one server's task until it ends, or waits with no letter to read. */
static veilfit_error *take_turn(network *net, server *at, bool *moved) {
    veilfit_error *error;
    veilfit_event event;
    while (!(error = veilfit_task_next_event(at->task, &event))) {
        if (net->observer) net->observer(at->name, &event);
        if (event.kind == VEILFIT_EVENT_WAITING && !at->letters) return NULL;
        *moved = true;
        if (event.kind == VEILFIT_EVENT_WAITING) error = collect(at);
        if (event.kind == VEILFIT_EVENT_SEND) error = post(net, at, &event);
        if (event.kind == VEILFIT_EVENT_DONE || error) break;
    }
    at->task = NULL;
    return error;
}

veilfit_error *network_run(network *net) {
    for (bool moved = true; moved;) {
        moved = false;
        for (server *at = net->servers; at; at = at->next) {
            veilfit_error *error = at->task ? take_turn(net, at, &moved) : NULL;
            if (error) return error;
        }
    }
    return NULL;
}

void network_free(network *net) {
    for (server *at; (at = net->servers); free(at)) {
        net->servers = at->next;
        for (letter *first; (first = at->letters); free(first)) at->letters = first->next;
    }
    free(net);
}
