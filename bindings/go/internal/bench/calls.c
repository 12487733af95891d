#include "calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static veilfit_secret_key *secret;
static veilfit_public_key *key;
static veilfit_key_share *shares[2];
static veilfit_range *range;
static veilfit_plaintexts *plain;
static veilfit_ciphertexts *one, *batch;
static int64_t *numbers;
static size_t size;

static void check(veilfit_error *error) {
    if (!error) return;
    fprintf(stderr, "%s\n", veilfit_error_message(error));
    exit(EXIT_FAILURE);
}

void prepare(const uint8_t *secret_key, size_t len, const int64_t *values, size_t count) {
    veilfit_plaintexts *first;
    size = count;
    numbers = memcpy(calloc(count, sizeof *values), values, count * sizeof *values);
    check(veilfit_secret_key_load(secret_key, len, &secret));
    check(veilfit_secret_key_public_key(secret, &key));
    check(veilfit_secret_key_split(secret, 2, 2, shares));
    check(veilfit_range_integers(0, UINT32_MAX, &range));
    check(veilfit_plaintexts_from_int64(range, values, 1, &first));
    check(veilfit_plaintexts_from_int64(range, values, count, &plain));
    check(veilfit_public_key_encrypt(key, first, &one));
    check(veilfit_public_key_encrypt(key, plain, &batch));
    veilfit_plaintexts_free(first);
}

/* Makes a veilfit_TYPE by `call`, which writes it to `out`, and frees it. */
#define MAKE_AND_FREE(type, call)                                                                                      \
    for (veilfit_##type *out; times--; veilfit_##type##_free(out)) check(call)

void c_len(int times) {
    for (size_t len; times--;) check(veilfit_ciphertexts_len(batch, &len));
}

void c_range(int times) { MAKE_AND_FREE(range, veilfit_range_integers(0, 1, &out)); }
void c_add_one(int times) { MAKE_AND_FREE(ciphertexts, veilfit_ciphertexts_add(one, one, &out)); }
void c_add(int times) { MAKE_AND_FREE(ciphertexts, veilfit_ciphertexts_add(batch, batch, &out)); }
void c_times(int times) { MAKE_AND_FREE(ciphertexts, veilfit_ciphertexts_times(batch, plain, &out)); }
void c_partial(int times) { MAKE_AND_FREE(partial, veilfit_key_share_partial(shares[0], batch, &out)); }

void c_encrypt(int times) {
    while (times--) {
        veilfit_plaintexts *values;
        veilfit_ciphertexts *encrypted;
        veilfit_bytes *saved;
        check(veilfit_plaintexts_from_int64(range, numbers, size, &values));
        check(veilfit_public_key_encrypt(key, values, &encrypted));
        check(veilfit_ciphertexts_save(encrypted, &saved));
        veilfit_bytes_free(saved);
        veilfit_ciphertexts_free(encrypted);
        veilfit_plaintexts_free(values);
    }
}

void c_decrypt(int times) {
    while (times--) {
        veilfit_plaintexts *values;
        check(veilfit_secret_key_decrypt(secret, batch, &values));
        check(veilfit_plaintexts_to_int64(values, numbers, size));
        veilfit_plaintexts_free(values);
    }
}
