/* Numbers in and out, and arithmetic on ciphertexts. */
#include <math.h>

#include "support.h"

static veilfit_plaintexts *parsed(const char *min, const char *max, uint32_t decimals, const char *value) {
    return NEW(plaintexts, plaintexts_parse, NEW(range, range_parse, min, max, decimals), TEXTS(value));
}

static veilfit_ciphertexts *under_key(const veilfit_plaintexts *values) {
    return NEW(ciphertexts, public_key_encrypt, public_key(), values);
}

static bool reads(const veilfit_ciphertexts *x, const char *text) {
    return are_texts(NEW(strings, plaintexts_to_strings, decrypted(x)), TEXTS(text));
}

TEST(signs_are_kept) {
    veilfit_ciphertexts *x = encrypted(-99, 99, INTS(14, -6)), *y = encrypted(-99, 99, INTS(-50, -7));
    CHECK(are_ints(decrypted(NEW(ciphertexts, ciphertexts_add, x, y)), INTS(-36, -13)));
    CHECK(are_ints(decrypted(NEW(ciphertexts, ciphertexts_subtract, x, y)), INTS(64, 1)));
    CHECK(are_ints(decrypted(NEW(ciphertexts, ciphertexts_negate, x)), INTS(-14, 6)));
    CHECK(are_ints(decrypted(NEW(ciphertexts, ciphertexts_times, x, plain(-9, 9, INTS(2, -7)))), INTS(28, 42)));
    CHECK(are_ints(decrypted(NEW(ciphertexts, ciphertexts_sum, y)), INTS(-57)));
}

TEST(scales_mix_and_ranges_follow) {
    veilfit_ciphertexts *sum = NEW(ciphertexts, ciphertexts_add, under_key(parsed("-1", "9", 1, "2.5")),
                                   under_key(parsed("0", "1", 3, "0.125")));
    CHECK(reads(sum, "2.625"));
    CHECK(are_texts(NEW(strings, range_bounds, NEW(range, ciphertexts_range, sum)), TEXTS("-1.000", "10.000")));
    CHECK(GET(uint32_t, range_decimals, NEW(range, plaintexts_range, decrypted(sum))) == 3);
    int64_t whole;
    REFUSED(RANGE, "not a whole number", veilfit_plaintexts_to_int64(decrypted(sum), &whole, 1));
}

TEST(piled_up_scales_give_the_true_product_or_an_error) {
    veilfit_ciphertexts *x = under_key(parsed("0", "1", 1, "0.6"));
    veilfit_plaintexts *factor = parsed("0", "1", 1, "0.8");
    for (int i = 0; i < 200; i++) x = NEW(ciphertexts, ciphertexts_times, x, factor);
    double product;
    OK(veilfit_plaintexts_to_double(decrypted(x), &product, 1));
    CHECK(fabs(product / (0.6 * pow(0.8, 200)) - 1) < 1e-12);
    REFUSED(RANGE, "", veilfit_ciphertexts_times(x, parsed("0", "1e500", 1, "0.8"), &x));
}

TEST(edge_floats) {
    veilfit_range *wide = NEW(range, range_parse, "-1e9", "1e9", 2);
    veilfit_plaintexts *out = NEW(plaintexts, plaintexts_from_double, wide, ARRAY(double, 0.0, -0.0, -1.257));
    CHECK(are_texts(NEW(strings, plaintexts_to_strings, out), TEXTS("0.00", "0.00", "-1.26")));
    REFUSED(INVALID_ARGUMENT, "", veilfit_plaintexts_from_double(wide, ARRAY(double, NAN), &out));
    REFUSED(INVALID_ARGUMENT, "", veilfit_plaintexts_from_double(wide, ARRAY(double, INFINITY), &out));
    REFUSED(INVALID_ARGUMENT, "", veilfit_plaintexts_from_double(wide, ARRAY(double, -INFINITY), &out));
}

TEST(the_extremes_of_int64_round_trip_and_do_not_wrap) {
    veilfit_ciphertexts *x = encrypted(INT64_MIN, INT64_MAX, INTS(INT64_MAX, INT64_MIN));
    CHECK(are_ints(decrypted(x), INTS(INT64_MAX, INT64_MIN)));
    veilfit_plaintexts *negated = decrypted(NEW(ciphertexts, ciphertexts_negate, x));
    int64_t out[2] = {0};
    CHECK(veilfit_error_index(REFUSED(RANGE, "64 bits", veilfit_plaintexts_to_int64(negated, out, 2))) == 1 && !out[0]);
    CHECK(
        are_texts(NEW(strings, plaintexts_to_strings, negated), TEXTS("-9223372036854775807", "9223372036854775808")));
}

TEST(big_integers_travel_as_bytes) {
    const uint8_t minus_2_to_100[13] = {0xf0};
    veilfit_range *wide = NEW(range, range_parse, "-2e30", "2e30", 0);
    veilfit_ciphertexts *x = under_key(NEW(plaintexts, plaintexts_from_steps, wide, minus_2_to_100, 13, 13));
    CHECK(reads(x, "-1267650600228229401496703205376"));
    veilfit_plaintexts *values = decrypted(x);
    veilfit_bytes *bytes = NEW(bytes, plaintexts_to_steps, values, GET(size_t, plaintexts_step_width, values));
    CHECK(veilfit_bytes_len(bytes) == 13 && memcmp(minus_2_to_100, BYTES(bytes)) == 0);
    REFUSED(RANGE, "12 bytes", veilfit_plaintexts_to_steps(values, 12, &bytes));
    REFUSED(INVALID_ARGUMENT, "whole number", veilfit_plaintexts_from_steps(wide, minus_2_to_100, 13, 5, &values));
    REFUSED(INVALID_ARGUMENT, "whole number", veilfit_plaintexts_from_steps(wide, minus_2_to_100, 13, 0, &values));
}

TEST(order_is_kept_across_lane_boundaries) {
    const size_t counts[] = {0, 1, 7, 8, 9, 1025};
    int64_t values[1025];
    for (int i = 0; i < 1025; i++) values[i] = i - 500;
    for (int i = 0; i < (quick ? 5 : 6); i++) {
        veilfit_ciphertexts *x = encrypted(-999, 999, values, counts[i]);
        veilfit_plaintexts *opened = decrypted(x);
        CHECK(GET(size_t, ciphertexts_len, x) == counts[i] && GET(size_t, plaintexts_len, opened) == counts[i]);
        CHECK(are_ints(opened, values, counts[i]));
    }
}

TEST(packed_slots_never_overflow) {
    veilfit_ciphertexts *x =
        NEW(ciphertexts, public_key_encrypt_packed, public_key(), plain(0, 7, INTS(7, 0, 3)), range(0, 15));
    CHECK(GET(bool, ciphertexts_is_packed, x) && !GET(bool, ciphertexts_is_packed, encrypted(0, 7, INTS(7))));
    CHECK(are_ints(decrypted(NEW(ciphertexts, ciphertexts_add, x, x)), INTS(14, 0, 6)));
    REFUSED(RANGE, "", veilfit_ciphertexts_times(x, plain(0, 100, INTS(1)), &x));
}

TEST(results_leave_with_fresh_randomness) {
    veilfit_ciphertexts *five = encrypted(0, 9, INTS(5)), *fresh = NEW(ciphertexts, ciphertexts_refresh, five);
    veilfit_bytes *saved[2];
    for (int i = 0; i < 2; i++)
        saved[i] = NEW(bytes, ciphertexts_save, NEW(ciphertexts, ciphertexts_times, five, plain(0, 9, INTS(0))));
    CHECK(!same_bytes(saved[0], saved[1]));
    CHECK(!same_bytes(NEW(bytes, ciphertexts_export, five), NEW(bytes, ciphertexts_export, fresh)) &&
          reads(fresh, "5"));
}
