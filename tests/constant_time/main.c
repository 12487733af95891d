/* Run under Valgrind, which reports each branch and address that depends on "undefined" memory. Here the secrets are
 * marked so: key shares, factors, plaintexts and all randomness. public.supp lists what may depend on them.
 * Valgrind hides AVX-512, so this checks the portable kernel and all code above the kernels. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include "host.h"

constexpr size_t KEY_BYTES = 256;
constexpr size_t CHECKSUM_BYTES = 32;
constexpr size_t VALUES = 2;

static bool randomness_is_secret;

ssize_t getrandom(void *buffer, size_t len, unsigned flags) {
    ssize_t got = syscall(SYS_getrandom, buffer, len, flags);
    if (randomness_is_secret) VALGRIND_MAKE_MEM_UNDEFINED(buffer, len);
    return got;
}

/* Loading and range checks branch on whether their input is valid, which is not secret. */
#define UNWATCHED(call)                                                                                                \
    do {                                                                                                               \
        VALGRIND_DISABLE_ERROR_REPORTING;                                                                              \
        check(call);                                                                                                   \
        VALGRIND_ENABLE_ERROR_REPORTING;                                                                               \
    } while (0)

static void expect(bool holds, const char *what, const char *complaint) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", what, complaint);
    exit(EXIT_FAILURE);
}

/* A saved key or share ends with its secret and a checksum. */
static void mark_secret_end(const uint8_t *saved, size_t len, size_t secret_len) {
    VALGRIND_MAKE_MEM_UNDEFINED(saved + len - CHECKSUM_BYTES - secret_len, secret_len);
}

/* Fails unless the secrets reached this result, so that the run cannot pass by watching nothing. Then publishes it. */
static void publish(const char *what, const void *result, size_t len) {
    uint8_t *undefined = allocate(len), any = 0;
    if (VALGRIND_GET_VBITS(result, undefined, len) == 1)
        for (size_t i = 0; i < len; i++) any |= undefined[i];
    free(undefined);
    expect(any, what, "no marked secret reached the result");
    VALGRIND_MAKE_MEM_DEFINED(result, len);
    printf("watched %s\n", what);
}

static veilfit_ciphertexts *published(const char *what, const veilfit_public_key *key, const veilfit_ciphertexts *x) {
    veilfit_bytes *saved;
    veilfit_ciphertexts *loaded;
    check(veilfit_ciphertexts_save(x, &saved));
    publish(what, BYTES(saved));
    check(veilfit_ciphertexts_load(key, BYTES(saved), &loaded));
    return loaded;
}

static void expect_values(const char *what, const veilfit_plaintexts *plaintexts, const int64_t *right) {
    int64_t values[VALUES];
    UNWATCHED(veilfit_plaintexts_to_int64(plaintexts, values, VALUES));
    publish(what, values, sizeof values);
    expect(memcmp(values, right, sizeof values) == 0, what, "wrong values");
}

int main(void) {
    static uint8_t file[4096];
    size_t len = fread(file, 1, sizeof file, required(fopen("tests/fixtures/secret-2048.key", "rb"), "the fixture"));
    veilfit_secret_key *secret;
    veilfit_public_key *key;
    veilfit_key_share *shares[2], *share;
    veilfit_bytes *saved;
    check(veilfit_secret_key_load(file, len, &secret));
    check(veilfit_secret_key_public_key(secret, &key));
    check(veilfit_secret_key_split(secret, 2, 2, shares));

    mark_secret_end(file, len, KEY_BYTES);
    UNWATCHED(veilfit_secret_key_load(file, len, &secret));
    check(veilfit_key_share_save(shares[0], &saved));
    mark_secret_end(BYTES(saved), KEY_BYTES);
    UNWATCHED(veilfit_key_share_load(BYTES(saved), &share));

    int64_t values[VALUES] = {-7, 0};
    veilfit_range *range, *room;
    veilfit_plaintexts *plaintexts, *decrypted;
    check(veilfit_range_integers(-1000, 1000, &range));
    /* Slots this wide are decrypted with both factors, and the squares with one. */
    check(veilfit_range_parse("-1e60", "1e60", 0, &room));
    VALGRIND_MAKE_MEM_UNDEFINED(values, sizeof values);
    UNWATCHED(veilfit_plaintexts_from_int64(range, values, VALUES, &plaintexts));
    randomness_is_secret = true;

    veilfit_ciphertexts *x, *squares, *packed;
    check(veilfit_public_key_encrypt(key, plaintexts, &x));
    x = published("encryption", key, x);
    check(veilfit_public_key_encrypt_packed(key, plaintexts, room, &packed));
    packed = published("packed encryption", key, packed);
    check(veilfit_ciphertexts_times(x, plaintexts, &squares));
    squares = published("multiplication by secret factors", key, squares);

    veilfit_partial *partial;
    check(veilfit_key_share_partial(share, x, &partial));
    check(veilfit_partial_save(partial, &saved));
    publish("partial decryption", BYTES(saved));

    check(veilfit_secret_key_decrypt(secret, squares, &decrypted));
    expect_values("decryption", decrypted, (int64_t[]){49, 0});
    check(veilfit_secret_key_decrypt(secret, packed, &decrypted));
    expect_values("packed decryption", decrypted, (int64_t[]){-7, 0});
    return 0;
}
