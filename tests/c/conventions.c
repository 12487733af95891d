/* The conventions at the top of the header. misuse.awk applies two of them to every export. */
#include "support.h"

TEST(the_library_describes_itself) {
    CHECK(same(veilfit_version(), VEILFIT_VERSION));
    CHECK(same(veilfit_kernel_name(), "ifma") || same(veilfit_kernel_name(), "portable"));
    size_t cores = veilfit_threads();
    veilfit_set_threads(cores + 3);
    CHECK(veilfit_threads() == cores + 3);
    veilfit_set_threads(0);
    CHECK(cores >= 1 && veilfit_threads() == cores);
}

TEST(a_bad_argument_is_named_and_nothing_is_written) {
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(1)), *out = x;
    REFUSED(INVALID_ARGUMENT, "`y` is null", veilfit_ciphertexts_add(x, NULL, &out));
    REFUSED(INVALID_ARGUMENT, "`y` is not a veilfit_ciphertexts",
            veilfit_ciphertexts_add(x, (void *)range(0, 1), &out));
    REFUSED(INVALID_ARGUMENT, "`y` is misaligned", veilfit_ciphertexts_add(x, (void *)((char *)x + 1), &out));
    REFUSED(INVALID_ARGUMENT, "`out` is null", veilfit_ciphertexts_add(x, x, NULL));
    REFUSED(INVALID_ARGUMENT, "`bytes` is null", veilfit_ciphertexts_load(public_key(), NULL, 1, &out));
    REFUSED(INVALID_ARGUMENT, "cannot have", veilfit_ciphertexts_load(public_key(), (void *)"", SIZE_MAX, &out));
    REFUSED(INVALID_ARGUMENT, "1 and 2 values", veilfit_ciphertexts_add(x, encrypted(0, 9, INTS(1, 2)), &out));
    CHECK(out == x);

    int64_t values[3] = {7, 7, 7};
    REFUSED(INVALID_ARGUMENT, "has 1 elements", veilfit_plaintexts_to_int64(plain(0, 9, INTS(1, 2)), values, 1));
    REFUSED(INVALID_ARGUMENT, "has 3 elements", veilfit_plaintexts_to_int64(plain(0, 9, INTS(1, 2)), values, 3));
    CHECK(values[0] == 7 && values[1] == 7);
}

TEST(an_error_in_a_batch_gives_its_position) {
    veilfit_plaintexts *out;
    const veilfit_range *digits = range(0, 9);
    const veilfit_error *error = REFUSED(RANGE, "0 to 9", veilfit_plaintexts_from_int64(digits, INTS(1, 2, 777), &out));
    CHECK(veilfit_error_index(error) == 2 && !veilfit_error_party(error) &&
          !strstr(veilfit_error_message(error), "777"));
    error = REFUSED(INVALID_ARGUMENT, "is null", veilfit_plaintexts_parse(digits, TEXTS("1", NULL), &out));
    CHECK(veilfit_error_index(error) == 1);
    error = REFUSED(INVALID_ARGUMENT, "not UTF-8", veilfit_plaintexts_parse(digits, TEXTS("\xff"), &out));
    CHECK(veilfit_error_index(error) == 0);
    CHECK(veilfit_error_index(REFUSED(INVALID_ARGUMENT, "", veilfit_plaintexts_parse(NULL, NULL, 0, &out))) == -1);
}

TEST(calls_that_cannot_fail_take_null_and_foreign_handles) {
    void *wrong[] = {NULL, range(0, 1)};
    for (int i = 0; i < 2; i++) {
        CHECK(veilfit_error_code(wrong[i]) == (i ? VEILFIT_ERROR_INVALID_ARGUMENT : VEILFIT_OK));
        CHECK(same(veilfit_error_message(wrong[i]), "") && !veilfit_error_party(wrong[i]));
        CHECK(veilfit_error_index(wrong[i]) == -1);
        CHECK(!veilfit_bytes_data(wrong[i]) && !veilfit_bytes_len(wrong[i]));
        CHECK(!veilfit_strings_get(wrong[i], 0) && !veilfit_strings_len(wrong[i]));
        veilfit_error_free(wrong[i]);
    }
    CHECK(GET(uint32_t, range_decimals, wrong[1]) == 0);
}

TEST(null_and_zero_is_an_empty_array) {
    veilfit_bytes *none = NEW(bytes, ciphertexts_export, encrypted(0, 9, NULL, 0));
    CHECK(!veilfit_bytes_data(none) && veilfit_bytes_len(none) == 0);
    OK(veilfit_plaintexts_to_int64(decrypted(NEW(ciphertexts, ciphertexts_import, public_key(), range(0, 9), NULL, 0)),
                                   NULL, 0));
    CHECK(veilfit_strings_len(NEW(strings, text_tokenise, NULL, 0)) == 0);
    veilfit_roster *roster;
    REFUSED(FORMAT, "not veilfit data", veilfit_roster_load(NULL, 0, &roster));
}

/* The saved form of `handle` must load, and must not when cut, altered, lengthened or of another kind. Each
 * attempt gets memory of just its length, so that Valgrind sees any read past the end. */
#define LOADS_WHOLE_OR_NOT_AT_ALL(type, handle, ...)                                                                   \
    do {                                                                                                               \
        veilfit_bytes *saved = NEW(bytes, type##_save, handle);                                                        \
        uint8_t *bytes = copy_of(saved);                                                                               \
        size_t len = veilfit_bytes_len(saved);                                                                         \
        veilfit_##type *out = NULL;                                                                                    \
        for (size_t cut = 1; cut < len; cut += cut < 80 || len - cut < 80 ? 1 : 61) {                                  \
            uint8_t *part = keep(memcpy(allocate(cut), bytes, cut), (void (*)(void))free);                             \
            REFUSED(FORMAT, "", veilfit_##type##_load(__VA_ARGS__ part, cut, &out));                                   \
        }                                                                                                              \
        REFUSED(FORMAT, "checksum", veilfit_##type##_load(__VA_ARGS__ bytes, len + 1, &out));                          \
        bytes[len / 2] ^= 1;                                                                                           \
        REFUSED(FORMAT, "checksum", veilfit_##type##_load(__VA_ARGS__ bytes, len, &out));                              \
        REFUSED(FORMAT, "but this is", veilfit_##type##_load(__VA_ARGS__ BYTES(previous), &out));                      \
        CHECK(!out);                                                                                                   \
        CHECK(same_bytes(saved, NEW(bytes, type##_save, NEW(type, type##_load, __VA_ARGS__ BYTES(saved)))));           \
        previous = saved;                                                                                              \
    } while (0)

TEST(saved_forms_load_whole_or_not_at_all) {
    const veilfit_public_key *key = public_key();
    veilfit_ciphertexts *x = encrypted(0, 9, INTS(1, 2));
    veilfit_owner_secret_key *owner = NEW(owner_secret_key, owner_secret_key_generate, key);
    veilfit_text_features *features = NEW(text_features, text_features_vocabulary, TEXTS("tea", "茶"));
    veilfit_text_schema *schema = NEW(text_schema, text_schema_new, TEXTS("a", "b"), features, 1, 9);
    veilfit_bytes *previous = NEW(bytes, text_schema_save, schema);
    LOADS_WHOLE_OR_NOT_AT_ALL(secret_key, secret_key(), );
    LOADS_WHOLE_OR_NOT_AT_ALL(public_key, key, );
    LOADS_WHOLE_OR_NOT_AT_ALL(key_share, share(2), );
    LOADS_WHOLE_OR_NOT_AT_ALL(owner_secret_key, owner, );
    LOADS_WHOLE_OR_NOT_AT_ALL(owner_public_key, NEW(owner_public_key, owner_secret_key_public_key, owner), );
    LOADS_WHOLE_OR_NOT_AT_ALL(plaintexts, plain(0, 9, INTS(1, 2)), );
    LOADS_WHOLE_OR_NOT_AT_ALL(ciphertexts, x, key, );
    LOADS_WHOLE_OR_NOT_AT_ALL(partial, NEW(partial, key_share_partial, share(1), x), key, );
    LOADS_WHOLE_OR_NOT_AT_ALL(identity, new_identity(), );
    LOADS_WHOLE_OR_NOT_AT_ALL(public_identity, NEW(public_identity, identity_public, new_identity()), );
    LOADS_WHOLE_OR_NOT_AT_ALL(roster, enrol().roster, );
    LOADS_WHOLE_OR_NOT_AT_ALL(journal, NEW(journal, journal_new, key), key, );
    LOADS_WHOLE_OR_NOT_AT_ALL(text_schema, schema, );
    LOADS_WHOLE_OR_NOT_AT_ALL(text_corpus, NEW(text_corpus, text_corpus_new, key, schema), key, );
}
