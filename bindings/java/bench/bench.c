/* The C side of Bench.java. For each line "OPERATION SIZE CALLS" it prints the CPU nanoseconds that the calls took. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <veilfit.h>

#define MAX_SIZE 1024

static veilfit_secret_key *secret;
static veilfit_public_key *key;
static veilfit_key_share *shares[2];
static veilfit_range *range;
static int64_t values[MAX_SIZE];
static size_t size;
static veilfit_plaintexts *plain;
static veilfit_ciphertexts *x;
static veilfit_bytes *saved;

static void check(veilfit_error *error) {
    if (error) {
        fprintf(stderr, "%s\n", veilfit_error_message(error));
        exit(1);
    }
}

static void length(void) {
    size_t len;
    check(veilfit_ciphertexts_len(x, &len));
}

static void convert(void) {
    veilfit_plaintexts *result;
    check(veilfit_plaintexts_from_int64(range, values, size, &result));
    veilfit_plaintexts_free(result);
}

static void encrypt(void) {
    veilfit_plaintexts *input;
    veilfit_ciphertexts *result;
    check(veilfit_plaintexts_from_int64(range, values, size, &input));
    check(veilfit_public_key_encrypt(key, input, &result));
    veilfit_plaintexts_free(input);
    veilfit_ciphertexts_free(result);
}

static void decrypt(void) {
    int64_t numbers[MAX_SIZE];
    veilfit_plaintexts *result;
    check(veilfit_secret_key_decrypt(secret, x, &result));
    check(veilfit_plaintexts_to_int64(result, numbers, size));
    veilfit_plaintexts_free(result);
}

static void partial(void) {
    veilfit_partial *result;
    check(veilfit_key_share_partial(shares[0], x, &result));
    veilfit_partial_free(result);
}

static void add(void) {
    veilfit_ciphertexts *result;
    check(veilfit_ciphertexts_add(x, x, &result));
    veilfit_ciphertexts_free(result);
}

static void times(void) {
    veilfit_ciphertexts *result;
    check(veilfit_ciphertexts_times(x, plain, &result));
    veilfit_ciphertexts_free(result);
}

static void save(void) {
    veilfit_bytes *result;
    check(veilfit_ciphertexts_save(x, &result));
    veilfit_bytes_free(result);
}

static void load(void) {
    veilfit_ciphertexts *result;
    check(veilfit_ciphertexts_load(key, veilfit_bytes_data(saved), veilfit_bytes_len(saved), &result));
    veilfit_ciphertexts_free(result);
}

static const struct {
    const char *name;
    void (*call)(void);
} operations[] = {{"size", length}, {"convert", convert}, {"encrypt", encrypt}, {"decrypt", decrypt},
                  {"partial", partial}, {"add", add}, {"times", times}, {"save", save}, {"load", load}};

static void prepare(size_t wanted) {
    veilfit_plaintexts_free(plain);
    veilfit_ciphertexts_free(x);
    veilfit_bytes_free(saved);
    size = wanted;
    check(veilfit_plaintexts_from_int64(range, values, size, &plain));
    check(veilfit_public_key_encrypt(key, plain, &x));
    check(veilfit_ciphertexts_save(x, &saved));
}

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *answer(void *unused) {
    veilfit_set_threads(1);
    check(veilfit_secret_key_generate(2048, &secret));
    check(veilfit_secret_key_public_key(secret, &key));
    check(veilfit_secret_key_split(secret, 2, 2, shares));
    check(veilfit_range_integers(INT32_MIN, INT32_MAX, &range));
    for (int index = 0; index < MAX_SIZE; index++) values[index] = index;

    char name[16];
    size_t wanted, calls;
    while (scanf("%15s %zu %zu", name, &wanted, &calls) == 3 && wanted <= MAX_SIZE) {
        if (wanted != size) prepare(wanted);
        for (size_t index = 0; index < sizeof operations / sizeof *operations; index++) {
            if (strcmp(name, operations[index].name) != 0) continue;
            long long start = now();
            for (size_t call = 0; call < calls; call++) operations[index].call();
            printf("%lld\n", now() - start);
            fflush(stdout);
        }
    }
    return unused;
}

/* On a second thread, as Java code is: in a process of one thread, malloc takes no locks. */
int main(void) {
    pthread_t thread;
    return pthread_create(&thread, NULL, answer, NULL) || pthread_join(thread, NULL);
}
