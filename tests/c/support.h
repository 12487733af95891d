/* Keys made once, shorthand, and a deployment on a local network. What they give lasts for one test. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "check.h"

/* The 2048-bit fixture, dealt 3 of 5, and an unrelated key. */
enum { THRESHOLD = 3, HOLDERS = 5, KEY_BYTES = 256 };
const veilfit_secret_key *secret_key(void);
const veilfit_public_key *public_key(void);
const veilfit_key_share *share(size_t index);
const veilfit_public_key *foreign_key(void);

veilfit_identity *new_identity(void);
veilfit_range *range(int64_t min, int64_t max);
veilfit_plaintexts *plain(int64_t min, int64_t max, const int64_t *values, size_t count);
veilfit_ciphertexts *encrypted(int64_t min, int64_t max, const int64_t *values, size_t count);
veilfit_plaintexts *decrypted(const veilfit_ciphertexts *x);
bool are_ints(const veilfit_plaintexts *plaintexts, const int64_t *values, size_t count);
bool are_texts(const veilfit_strings *strings, const char *const *texts, size_t count);
bool same_bytes(const veilfit_bytes *a, const veilfit_bytes *b);
uint8_t *copy_of(const veilfit_bytes *bytes);

/* A handle after a trip through its saved form. */
#define RELOADED(type, handle)                                                                                         \
    __extension__({                                                                                                    \
        veilfit_bytes *saved_form = NEW(bytes, type##_save, handle);                                                   \
        NEW(type, type##_load, BYTES(saved_form));                                                                     \
    })

/* The servers are "store", "lead", "node 1", "node 2" and "node 3"; the owners "ann", "bo" and "asker". */
enum { OWNERS = 3, ASKER = 2 };
typedef struct {
    veilfit_roster *roster;
    const veilfit_key_share *shares[HOLDERS];
    veilfit_identity *identities[HOLDERS], *owner_identities[OWNERS];
    veilfit_owner_secret_key *owner_keys[OWNERS];
    /* The rest is made from the above by `start`. */
    veilfit_store *store;
    veilfit_node *nodes[HOLDERS];
    veilfit_owner *owners[OWNERS];
    veilfit_local_network *net;
} deployment;

/* What the tasks have told the host since the last `start`. */
extern struct heard {
    char faulty[256], step[256], job[4096];
    uint64_t done, total;
} heard;

veilfit_local_network *new_network(void);
/* The one string in a list. */
const char *only(const veilfit_strings *strings);

/* The roster has these rules, given as JSON. */
deployment enrol_under(const char *rules);
/* The roster's rules forbid nothing. */
deployment enrol(void);
/* Starts every role but the server `absent`, which may be NULL. */
void start(deployment *all, const char *absent);
deployment deploy(void);
/* Drives the store's task to its end, and gives its error if it fails. */
veilfit_error *attempt(const deployment *all, veilfit_task *task);
/* The same for a task that must succeed, which it gives back. */
veilfit_task *run(const deployment *all, veilfit_task *task);

#endif
