/* node FOLDER NAME: a plain node of examples/java/system, whose README gives the files and the wire format.
 * It serves one lead at a time, until it is killed. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "files.h"

typedef struct {
    uint8_t *bytes;
    size_t len;
} queue;

static void push(queue *to, const void *bytes, size_t len) {
    to->bytes = required(realloc(to->bytes, to->len + len), "realloc");
    memcpy(to->bytes + to->len, bytes, len);
    to->len += len;
}

static void drop(queue *from, size_t len) { memmove(from->bytes, from->bytes + len, from->len -= len); }

/* Whether the queue starts with a whole frame, and the length of its body. */
static bool has_frame(const queue *in, uint32_t *len) {
    if (in->len < sizeof *len) return false;
    memcpy(len, in->bytes, sizeof *len);
    *len = ntohl(*len);
    return in->len - sizeof *len >= *len;
}

static int succeed(int result, const char *what) {
    if (result >= 0) return result;
    perror(what);
    exit(EXIT_FAILURE);
}

/* Acts on the task's events until it waits. */
static void pump(veilfit_task *task, const char *lead, queue *out) {
    veilfit_event event;
    do {
        check(veilfit_task_next_event(task, &event));
        if (event.kind == VEILFIT_EVENT_FAULT) fprintf(stderr, "fault: %s\n", veilfit_error_message(event.fault));
        if (event.kind == VEILFIT_EVENT_SEND && strcmp(event.peer, lead) == 0) {
            uint32_t len = htonl(event.len);
            push(out, &len, sizeof len);
            push(out, event.bytes, event.len);
        }
    } while (event.kind != VEILFIT_EVENT_WAITING);
}

/* Moves some bytes either way, so that a blocked write never stops the reading. False once the connection ends. */
static bool transfer(int connection, queue *in, queue *out) {
    struct pollfd ready = {.fd = connection, .events = POLLIN | (out->len ? POLLOUT : 0)};
    succeed(poll(&ready, 1, -1), "poll");
    if (ready.revents == POLLOUT) {
        ssize_t sent = send(connection, out->bytes, out->len, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent > 0) drop(out, sent);
        return true;
    }
    uint8_t bytes[1 << 16];
    ssize_t received = recv(connection, bytes, sizeof bytes, 0);
    if (received > 0) push(in, bytes, received);
    return received > 0;
}

static void serve(veilfit_task *task, int connection) {
    queue in = {}, out = {};
    char *lead = nullptr;
    while (transfer(connection, &in, &out)) {
        for (uint32_t len; has_frame(&in, &len); drop(&in, sizeof len + len)) {
            const uint8_t *body = in.bytes + sizeof len;
            if (lead) {
                check(veilfit_task_receive(task, lead, body, len));
                pump(task, lead, &out);
            } else {
                lead = required(strndup((const char *)body, len), "strndup");
            }
        }
    }
    if (lead) {
        check(veilfit_task_peer_gone(task, lead));
        pump(task, lead, &out);
    }
    free(lead);
    free(in.bytes);
    free(out.bytes);
    close(connection);
}

/* Listens on a free port of the loopback interface, and publishes it. */
static int listen_as(const char *name) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = succeed(socket(AF_INET, SOCK_STREAM, 0), "socket");
    succeed(bind(listener, (struct sockaddr *)&address, size), "bind");
    succeed(listen(listener, 2), "listen");
    succeed(getsockname(listener, (struct sockaddr *)&address, &size), "getsockname");

    FILE *draft = required(fopen("port", "w"), "port");
    fprintf(draft, "%d", ntohs(address.sin_port));
    succeed(fclose(draft), "port");
    char path[300];
    snprintf(path, sizeof path, "../public/%s.port", name);
    succeed(rename("port", path), path);
    return listener;
}

int main(int count, char **arguments) {
    if (count != 3) return EXIT_FAILURE;
    succeed(chdir(arguments[1]), arguments[1]);
    succeed(chdir(arguments[2]), arguments[2]);
    LOAD(identity, identity, "identity");
    LOAD(key_share, share, "share");
    LOAD(roster, roster, "../public/roster");
    veilfit_node *node;
    veilfit_task *task;
    check(veilfit_node_new(identity, share, roster, &node));
    check(veilfit_node_serve(node, &task));
    for (int listener = listen_as(arguments[2]);;) serve(task, succeed(accept(listener, nullptr, nullptr), "accept"));
}
