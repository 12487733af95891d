#include "support.h"

static const char *const SERVER_NAMES[HOLDERS] = {"store", "lead", "node 1", "node 2", "node 3"};
static const char *const OWNER_NAMES[OWNERS] = {"ann", "bo", "asker"};

static veilfit_secret_key *secret;
static veilfit_public_key *ours, *theirs;
static veilfit_key_share *shares[HOLDERS];

[[gnu::destructor]] static void free_keys(void) {
    veilfit_secret_key_free(secret);
    veilfit_public_key_free(ours);
    veilfit_public_key_free(theirs);
    for (int i = 0; i < HOLDERS; i++) veilfit_key_share_free(shares[i]);
}

static veilfit_secret_key *fixture(const char *path) {
    uint8_t bytes[4096];
    FILE *file = required(fopen(path, "rb"), path);
    size_t len = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return GET(veilfit_secret_key *, secret_key_load, bytes, len);
}

const veilfit_secret_key *secret_key(void) {
    if (!secret) secret = fixture("tests/fixtures/secret-2048.key");
    return secret;
}

const veilfit_public_key *public_key(void) {
    if (!ours) OK(veilfit_secret_key_public_key(secret_key(), &ours));
    return ours;
}

const veilfit_key_share *share(size_t index) {
    if (!shares[0]) OK(veilfit_secret_key_split(secret_key(), THRESHOLD, HOLDERS, shares));
    return shares[index - 1];
}

const veilfit_public_key *foreign_key(void) {
    if (!theirs)
        OK(veilfit_secret_key_public_key(KEEP(secret_key, fixture("tests/fixtures/secret-3072.key")), &theirs));
    return theirs;
}

veilfit_identity *new_identity(void) {
    veilfit_identity *identity;
    OK(veilfit_identity_generate(&identity));
    return KEEP(identity, identity);
}

veilfit_range *range(int64_t min, int64_t max) { return NEW(range, range_integers, min, max); }

veilfit_plaintexts *plain(int64_t min, int64_t max, const int64_t *values, size_t count) {
    return NEW(plaintexts, plaintexts_from_int64, range(min, max), values, count);
}

veilfit_ciphertexts *encrypted(int64_t min, int64_t max, const int64_t *values, size_t count) {
    return NEW(ciphertexts, public_key_encrypt, public_key(), plain(min, max, values, count));
}

veilfit_plaintexts *decrypted(const veilfit_ciphertexts *x) {
    return NEW(plaintexts, secret_key_decrypt, secret_key(), x);
}

bool are_ints(const veilfit_plaintexts *plaintexts, const int64_t *values, size_t count) {
    int64_t *found = scratch_memory(count * sizeof *found);
    OK(veilfit_plaintexts_to_int64(plaintexts, found, count));
    return memcmp(found, values, count * sizeof *found) == 0;
}

bool are_texts(const veilfit_strings *strings, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!same(veilfit_strings_get(strings, i), texts[i])) return false;
    return veilfit_strings_len(strings) == count && !veilfit_strings_get(strings, count);
}

bool same_bytes(const veilfit_bytes *a, const veilfit_bytes *b) {
    return veilfit_bytes_len(a) == veilfit_bytes_len(b) && memcmp(veilfit_bytes_data(a), BYTES(b)) == 0;
}

uint8_t *copy_of(const veilfit_bytes *bytes) { return memcpy(scratch_memory(veilfit_bytes_len(bytes)), BYTES(bytes)); }

struct heard heard;

veilfit_local_network *new_network(void) {
    veilfit_local_network *net;
    OK(veilfit_local_network_new(&net));
    return KEEP(local_network, net);
}

const char *only(const veilfit_strings *strings) {
    CHECK(veilfit_strings_len(strings) == 1);
    return veilfit_strings_get(strings, 0);
}

static void listen(const veilfit_event *event) {
    if (event->kind == VEILFIT_EVENT_JOB) snprintf(heard.job, sizeof heard.job, "%s", (const char *)event->bytes);
    if (event->kind == VEILFIT_EVENT_FAULT && veilfit_error_party(event->fault))
        snprintf(heard.faulty, sizeof heard.faulty, "%s", veilfit_error_party(event->fault));
    if (event->kind == VEILFIT_EVENT_PROGRESS && same(event->peer, "store")) {
        snprintf(heard.step, sizeof heard.step, "%s", event->step);
        heard.done = event->done;
        heard.total = event->total;
    }
}

deployment enrol_under(const char *rules) {
    deployment all = {.roster = NEW(roster, roster_new, public_key())};
    OK(veilfit_roster_set_rules(all.roster, rules, strlen(rules)));
    for (int i = 0; i < HOLDERS; i++) {
        veilfit_role role = i == 0 ? VEILFIT_ROLE_STORE : i == 1 ? VEILFIT_ROLE_LEAD : VEILFIT_ROLE_NODE;
        all.shares[i] = share(i + 1);
        all.identities[i] = new_identity();
        OK(veilfit_roster_add_server(all.roster, SERVER_NAMES[i], role,
                                     NEW(public_identity, identity_public, all.identities[i])));
    }
    for (int i = 0; i < OWNERS; i++) {
        all.owner_identities[i] = new_identity();
        all.owner_keys[i] = NEW(owner_secret_key, owner_secret_key_generate, public_key());
        OK(veilfit_roster_add_owner(all.roster, OWNER_NAMES[i],
                                    NEW(public_identity, identity_public, all.owner_identities[i]),
                                    NEW(owner_public_key, owner_secret_key_public_key, all.owner_keys[i])));
    }
    return all;
}

deployment enrol(void) {
    veilfit_strings *rules;
    OK(veilfit_roster_unrestricted_rules(&rules));
    return enrol_under(only(KEEP(strings, rules)));
}

void start(deployment *all, const char *absent) {
    heard = (struct heard){0};
    all->net = new_network();
    all->store = NEW(store, store_new, all->identities[0], all->shares[0], all->roster);
    for (int i = 1; i < HOLDERS; i++) {
        if (same(SERVER_NAMES[i], absent)) continue;
        all->nodes[i] = NEW(node, node_new, all->identities[i], all->shares[i], all->roster);
        OK(veilfit_local_network_add_server(all->net, SERVER_NAMES[i], NEW(task, node_serve, all->nodes[i])));
    }
    for (int i = 0; i < OWNERS; i++)
        all->owners[i] = NEW(owner, owner_new, all->owner_identities[i], all->owner_keys[i], all->roster);
}

deployment deploy(void) {
    deployment all = enrol();
    start(&all, NULL);
    return all;
}

veilfit_error *attempt(const deployment *all, veilfit_task *task) {
    veilfit_error *error;
    veilfit_event event;
    OK(veilfit_local_network_start(all->net, "store", task));
    while (!(error = veilfit_local_network_next_event(all->net, &event)) && event.kind != VEILFIT_EVENT_DONE)
        listen(&event);
    return error;
}

veilfit_task *run(const deployment *all, veilfit_task *task) {
    OK(attempt(all, task));
    return task;
}
