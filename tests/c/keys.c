/* Keys, raw ciphertexts and quorums. */
#include "support.h"

enum { WIDTH = 2 * KEY_BYTES };

/* a * b + c for big-endian numbers, in WIDTH bytes. */
static uint8_t *multiply_add(const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len, uint8_t c) {
    uint8_t *out = scratch_memory(WIDTH);
    uint32_t carry = c;
    for (size_t place = 0; place < WIDTH; place++, carry >>= 8) {
        for (size_t i = 0; i < a_len && i <= place; i++)
            if (place - i < b_len) carry += a[a_len - 1 - i] * b[b_len - 1 - (place - i)];
        out[WIDTH - 1 - place] = (uint8_t)carry;
    }
    return out;
}

/* A prime of the key, which its saved form holds little-endian just before the 32-byte checksum. */
static uint8_t *prime(void) {
    veilfit_bytes *saved = NEW(bytes, secret_key_save, secret_key());
    uint8_t *p = scratch_memory(KEY_BYTES / 2);
    for (int i = 0; i < KEY_BYTES / 2; i++) p[i] = veilfit_bytes_data(saved)[veilfit_bytes_len(saved) - 33 - i];
    return p;
}

static veilfit_bytes *id(const veilfit_public_key *key) { return NEW(bytes, public_key_id, key); }

SLOW_TEST(a_generated_key_works) {
    veilfit_secret_key *secret = NEW(secret_key, secret_key_generate, 2048);
    veilfit_public_key *key = NEW(public_key, secret_key_public_key, secret);
    veilfit_ciphertexts *x = NEW(ciphertexts, public_key_encrypt, key, plain(0, 99, INTS(42)));
    CHECK(are_ints(NEW(plaintexts, secret_key_decrypt, secret, x), INTS(42)));
    CHECK(GET(size_t, public_key_bits, key) == 2048 && !same_bytes(id(key), id(public_key())));
    REFUSED(INVALID_ARGUMENT, "not 1024", veilfit_secret_key_generate(1024, &secret));
}

TEST(one_key_loaded_twice_mixes_and_two_keys_do_not) {
    veilfit_bytes *saved_key = NEW(bytes, public_key_save, public_key());
    veilfit_public_key *again = NEW(public_key, public_key_load, BYTES(saved_key));
    CHECK(same_bytes(NEW(bytes, public_key_generator, again), NEW(bytes, public_key_generator, public_key())));
    veilfit_ciphertexts *x = encrypted(0, 99, INTS(20)), *out;
    veilfit_ciphertexts *y = NEW(ciphertexts, public_key_encrypt, again, plain(0, 99, INTS(22)));
    CHECK(are_ints(decrypted(NEW(ciphertexts, ciphertexts_add, x, y)), INTS(42)));
    CHECK(veilfit_bytes_len(id(again)) == 32 && same_bytes(id(again), id(NEW(public_key, ciphertexts_key, x))));

    veilfit_ciphertexts *foreign = NEW(ciphertexts, ciphertexts_import, foreign_key(), range(0, 1), NULL, 0);
    veilfit_bytes *saved = NEW(bytes, ciphertexts_save, x);
    veilfit_plaintexts *values;
    REFUSED(KEY_MISMATCH, "belongs to key", veilfit_ciphertexts_add(x, foreign, &out));
    REFUSED(KEY_MISMATCH, "belongs to key", veilfit_secret_key_decrypt(secret_key(), foreign, &values));
    REFUSED(KEY_MISMATCH, "belongs to key", veilfit_ciphertexts_load(foreign_key(), BYTES(saved), &out));
}

/* Loads a big-endian modulus as a key of python-paillier, which has it in base64url. */
static veilfit_error *load_modulus(const uint8_t *n, size_t len) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    char *json = strcpy(scratch_memory(2 * len + 64), "{\"kty\": \"DAJ\", \"alg\": \"PAI-GN1\", \"n\": \"");
    char *end = json + strlen(json);
    for (size_t bit = 0; bit < 8 * len; bit += 6) {
        unsigned pair = n[bit / 8] << 8 | (bit / 8 + 1 < len ? n[bit / 8 + 1] : 0);
        *end++ = digits[pair >> (10 - bit % 8) & 63];
    }
    strcpy(end, "\"}");
    veilfit_public_key *key = NULL;
    veilfit_error *error = veilfit_public_key_from_phe((const uint8_t *)json, strlen(json), &key);
    veilfit_public_key_free(key);
    return error;
}

TEST(a_bad_modulus_is_refused) {
    uint8_t *n = copy_of(NEW(bytes, public_key_modulus, public_key())), *p = prime();
    OK(load_modulus(n, KEY_BYTES));
    REFUSED(INVALID_ARGUMENT, "not 1024", load_modulus(p, KEY_BYTES / 2));
    REFUSED(INVALID_ARGUMENT, "square", load_modulus(multiply_add(p, KEY_BYTES / 2, p, KEY_BYTES / 2, 0), WIDTH));
    n[KEY_BYTES - 1] ^= 1;
    REFUSED(INVALID_ARGUMENT, "even", load_modulus(n, KEY_BYTES));
    memset(n, 0xff, KEY_BYTES);
    REFUSED(INVALID_ARGUMENT, "small factor", load_modulus(n, KEY_BYTES));
}

TEST(raw_ciphertexts_are_paillier_and_invalid_ones_are_refused) {
    veilfit_bytes *n = NEW(bytes, public_key_modulus, public_key());
    uint8_t *textbook = multiply_add(BYTES(n), ARRAY(uint8_t, 42), 1);
    veilfit_ciphertexts *x = NEW(ciphertexts, ciphertexts_import, public_key(), range(0, 99), textbook, WIDTH);
    veilfit_bytes *exported = NEW(bytes, ciphertexts_export, NEW(ciphertexts, ciphertexts_add, x, x));
    x = NEW(ciphertexts, ciphertexts_import, public_key(), range(0, 99), BYTES(exported));
    CHECK(are_ints(decrypted(x), INTS(84)));

    uint8_t *invalid[] = {multiply_add(NULL, 0, NULL, 0, 0), multiply_add(prime(), KEY_BYTES / 2, ARRAY(uint8_t, 1), 0),
                          multiply_add(BYTES(n), ARRAY(uint8_t, 1), 0), multiply_add(BYTES(n), BYTES(n), 0),
                          multiply_add(BYTES(n), BYTES(n), 1)};
    for (int i = 0; i < 5; i++)
        REFUSED(FORMAT, "a ciphertext is",
                veilfit_ciphertexts_import(public_key(), range(0, 9), invalid[i], WIDTH, &x));
    REFUSED(INVALID_ARGUMENT, "512 bytes",
            veilfit_ciphertexts_import(public_key(), range(0, 9), textbook, WIDTH - 1, &x));
}

TEST(keys_and_numbers_come_back_from_python_paillier_files) {
    veilfit_bytes *public_json = NEW(bytes, public_key_to_phe, public_key());
    veilfit_bytes *secret_json = NEW(bytes, secret_key_to_phe, secret_key());
    veilfit_bytes *numbers = NEW(bytes, ciphertexts_to_phe, encrypted(-9, 99, INTS(42, -7)));
    veilfit_public_key *key = NEW(public_key, public_key_from_phe, BYTES(public_json));
    veilfit_secret_key *secret = NEW(secret_key, secret_key_from_phe, BYTES(secret_json));
    veilfit_ciphertexts *x = NEW(ciphertexts, ciphertexts_from_phe, key, range(-9, 99), BYTES(numbers));
    CHECK(are_ints(NEW(plaintexts, secret_key_decrypt, secret, x), INTS(42, -7)));
    REFUSED(FORMAT, "private key", veilfit_secret_key_from_phe(BYTES(public_json), &secret));
}

#define PARTIALS(...) ARRAY(const veilfit_partial *, __VA_ARGS__)

TEST(a_quorum_decrypts_and_a_bad_one_says_why) {
    const veilfit_public_key *key = NEW(public_key, key_share_public_key, share(1));
    veilfit_ciphertexts *x = encrypted(-99, 99, INTS(-42));
    const veilfit_partial *a = NEW(partial, key_share_partial, share(5), x),
                          *b = NEW(partial, key_share_partial, share(1), x),
                          *c = NEW(partial, key_share_partial, share(3), x);
    CHECK(GET(size_t, partial_index, a) == 5 && GET(size_t, key_share_index, share(4)) == 4);
    CHECK(GET(size_t, key_share_threshold, share(4)) == 3 && GET(size_t, key_share_holders, share(4)) == 5);

    veilfit_plaintexts *out;
    uint64_t faulty = 99;
    const veilfit_partial *stray = NEW(partial, key_share_partial, share(3), encrypted(-99, 99, INTS(-42)));
    REFUSED(QUORUM, "there are none", veilfit_public_key_combine(key, x, NULL, 0, &out, &faulty));
    REFUSED(QUORUM, "too few", veilfit_public_key_combine(key, x, PARTIALS(a, b), &out, &faulty));
    REFUSED(QUORUM, "twice", veilfit_public_key_combine(key, x, PARTIALS(a, b, a), &out, &faulty));
    REFUSED(QUORUM, "another vector", veilfit_public_key_combine(key, x, PARTIALS(a, b, stray), &out, &faulty));
    const veilfit_error *error = REFUSED(INVALID_ARGUMENT, "not a veilfit_partial",
                                         veilfit_public_key_combine(key, x, PARTIALS(a, (void *)x, c), &out, &faulty));
    CHECK(veilfit_error_index(error) == 1 && faulty == 99);
    OK(veilfit_public_key_combine(key, x, PARTIALS(a, b, c), &out, &faulty));
    CHECK(are_ints(KEEP(plaintexts, out), INTS(-42)) && faulty == 0);
}

SLOW_TEST(shares_of_two_splits_do_not_mix) {
    veilfit_key_share *shares[2] = {NULL};
    REFUSED(INVALID_ARGUMENT, "3 of 2", veilfit_secret_key_split(secret_key(), 3, 2, shares));
    CHECK(!shares[0] && !shares[1]);
    OK(veilfit_secret_key_split(secret_key(), 2, 2, shares));
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(7));
    const veilfit_partial *a = NEW(partial, key_share_partial, KEEP(key_share, shares[0]), x),
                          *b = NEW(partial, key_share_partial, KEEP(key_share, shares[1]), x),
                          *other = NEW(partial, key_share_partial, share(2), x);
    veilfit_plaintexts *out;
    REFUSED(QUORUM, "another split", veilfit_public_key_combine(public_key(), x, PARTIALS(a, other), &out, NULL));
    OK(veilfit_public_key_combine(public_key(), x, PARTIALS(a, b), &out, NULL));
    CHECK(are_ints(KEEP(plaintexts, out), INTS(7)));
}

TEST(an_owner_key_opens_its_own_vectors_only) {
    veilfit_owner_secret_key *mine = NEW(owner_secret_key, owner_secret_key_generate, public_key());
    veilfit_owner_secret_key *other = NEW(owner_secret_key, owner_secret_key_generate, public_key());
    veilfit_owner_public_key *key = NEW(owner_public_key, owner_secret_key_public_key, mine);
    CHECK(same_bytes(id(NEW(public_key, owner_public_key_key, key)), id(public_key())));
    veilfit_plaintexts *values = plain(0, 9, INTS(3, 9));
    veilfit_ciphertexts *x = NEW(ciphertexts, owner_public_key_encrypt, key, values);
    veilfit_ciphertexts *packed = NEW(ciphertexts, owner_public_key_encrypt_packed, key, values, range(0, 99));
    CHECK(are_ints(NEW(plaintexts, owner_secret_key_decrypt, mine, x), INTS(3, 9)));
    CHECK(are_ints(NEW(plaintexts, owner_secret_key_decrypt, mine, packed), INTS(3, 9)));
    REFUSED(KEY_MISMATCH, "this owner's key", veilfit_owner_secret_key_decrypt(other, x, &values));
    CHECK(same_bytes(NEW(bytes, owner_public_key_save, NEW(owner_public_key, ciphertexts_owner, x)),
                     NEW(bytes, owner_public_key_save, key)));
    CHECK(!NEW(owner_public_key, ciphertexts_owner, encrypted(0, 9, INTS(1))));
}
