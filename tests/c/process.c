/* Threads, fork, the system's random generator and the allocator. This file stands in for the last two. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

/* Called, if set, before the library gets random bytes. Returning false makes the generator fail. */
static bool (*on_getrandom)(void);

ssize_t getrandom(void *bytes, size_t len, unsigned flags) {
    if (!on_getrandom || on_getrandom()) return syscall(SYS_getrandom, bytes, len, flags);
    errno = EIO;
    return -1;
}

static bool out_of_order(void) { return false; }

TEST(a_failing_generator_is_an_error) {
    deployment all = deploy();
    veilfit_plaintexts *values = plain(0, 9, INTS(0));
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(1)), *sum = NEW(ciphertexts, ciphertexts_add, x, x);
    OK(veilfit_local_network_start(all.net, "store", NEW(task, store_multiply, all.store, x, x)));
    void *out[2] = {NULL};
    on_getrandom = out_of_order;
    veilfit_error *errors[] = {veilfit_public_key_encrypt(public_key(), values, (void *)out),
                               veilfit_ciphertexts_save(sum, (void *)out),
                               veilfit_secret_key_generate(2048, (void *)out),
                               veilfit_secret_key_split(secret_key(), 2, 2, (void *)out),
                               veilfit_owner_secret_key_generate(public_key(), (void *)out),
                               veilfit_identity_generate((void *)out),
                               veilfit_local_network_run(all.net)};
    on_getrandom = NULL;
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) REFUSED(RANDOM, "random generator", errors[i]);
    CHECK(!out[0] && are_ints(decrypted(encrypted(0, 9, INTS(5))), INTS(5)));
}

static veilfit_local_network *contested;

static void *intrude(void *) { return veilfit_local_network_cancel(contested); }

static void *intrusion;

/* A call that asks for random bytes is under way, so a second thread surely overlaps it. */
static bool intrude_once(void) {
    pthread_t thread;
    on_getrandom = NULL;
    return pthread_create(&thread, NULL, intrude, NULL) == 0 && pthread_join(thread, &intrusion) == 0;
}

TEST(a_handle_in_use_by_another_thread_is_busy) {
    deployment all = deploy();
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(3));
    veilfit_task *task = NEW(task, store_multiply, all.store, x, x);
    contested = all.net;
    on_getrandom = intrude_once;
    run(&all, task);
    REFUSED(BUSY, "another thread", intrusion);
    CHECK(are_ints(decrypted(NEW(ciphertexts, task_take_ciphertexts, task)), INTS(9)));
}

typedef struct {
    const veilfit_public_key *key;
    const veilfit_plaintexts *minus_one;
    int count;
} job;

static void *add_up(void *argument) {
    const job *work = argument;
    veilfit_ciphertexts *sum, *term, *next;
    check(veilfit_public_key_encrypt(work->key, work->minus_one, &sum));
    for (int i = 1; i < work->count; i++, sum = next) {
        check(veilfit_public_key_encrypt(work->key, work->minus_one, &term));
        check(veilfit_ciphertexts_add(sum, term, &next));
        veilfit_ciphertexts_free(sum);
        veilfit_ciphertexts_free(term);
    }
    return sum;
}

TEST(sixteen_threads_share_one_key) {
    /* A key just loaded has yet to build its tables, so the threads race for that too. */
    job work = {RELOADED(public_key, public_key()), plain(-1, 0, INTS(-1)), quick ? 2 : 100};
    pthread_t threads[16];
    for (int i = 0; i < 16; i++) CHECK(pthread_create(&threads[i], NULL, add_up, &work) == 0);
    void *sums[16];
    for (int i = 0; i < 16; i++) CHECK(pthread_join(threads[i], &sums[i]) == 0);
    veilfit_ciphertexts *total = KEEP(ciphertexts, sums[0]);
    for (int i = 1; i < 16; i++) total = NEW(ciphertexts, ciphertexts_add, total, KEEP(ciphertexts, sums[i]));
    CHECK(are_ints(decrypted(total), INTS(quick ? -32 : -1600)));
}

/* One of a batch of encrypted zeros, large enough to be spread over threads. */
static void encrypt_zeros(const veilfit_plaintexts *zeros, uint8_t first[2 * KEY_BYTES]) {
    veilfit_ciphertexts *x;
    veilfit_bytes *bytes;
    check(veilfit_public_key_encrypt(public_key(), zeros, &x));
    check(veilfit_ciphertexts_export(x, &bytes));
    memcpy(first, veilfit_bytes_data(bytes), 2 * KEY_BYTES);
    veilfit_bytes_free(bytes);
    veilfit_ciphertexts_free(x);
}

TEST(a_forked_child_has_its_own_threads_and_randomness_but_no_task) {
    deployment all = deploy();
    veilfit_task *task = NEW(task, store_ln, all.store, encrypted(1, 9, INTS(1)));
    veilfit_plaintexts *zeros = plain(0, 1, (int64_t[256]){0}, quick ? 2 : 256);
    uint8_t parents[2 * KEY_BYTES], childs[2 * KEY_BYTES];
    int ends[2], status;
    veilfit_set_threads(4);
    encrypt_zeros(zeros, parents);
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        alarm(120); /* Turns a hang into a failure. */
        encrypt_zeros(zeros, childs);
        veilfit_event event;
        veilfit_error *error = KEEP(error, veilfit_task_next_event(task, &event));
        _exit(write(ends[1], childs, sizeof childs) != sizeof childs ||
              !strstr(veilfit_error_message(error), "forked"));
    }
    encrypt_zeros(zeros, parents);
    veilfit_set_threads(0);
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    CHECK(read(ends[0], childs, sizeof childs) == sizeof childs && memcmp(parents, childs, sizeof childs) != 0);
    close(ends[0]);
    close(ends[1]);
    CHECK(GET(veilfit_event, task_next_event, task).kind == VEILFIT_EVENT_SEND);
}

static struct {
    const uint8_t *bytes;
    size_t len;
    bool wiped;
} watched;

void __libc_free(void *memory);

void free(void *memory) {
    if (memory && memory == watched.bytes) {
        watched.wiped = watched.bytes[0] == 0 && memcmp(watched.bytes, watched.bytes + 1, watched.len - 1) == 0;
        watched.bytes = NULL;
    }
    __libc_free(memory);
}

/* Left out under Valgrind, which puts its own `free` in place of the one above. */
SLOW_TEST(buffers_are_wiped_when_freed) {
    veilfit_bytes *saved = GET(veilfit_bytes *, secret_key_save, secret_key());
    watched.bytes = veilfit_bytes_data(saved), watched.len = veilfit_bytes_len(saved), watched.wiped = false;
    veilfit_bytes_free(saved);
    CHECK(watched.wiped);

    veilfit_strings *text = GET(veilfit_strings *, plaintexts_to_strings, plain(0, 99999, INTS(12345)));
    watched.bytes = (const uint8_t *)veilfit_strings_get(text, 0), watched.len = 5, watched.wiped = false;
    veilfit_strings_free(text);
    CHECK(watched.wiped);
}
