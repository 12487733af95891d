/* The C side of each comparison. Each function makes the calls that its Go twin makes, `times` times. */
#include <veilfit.h>

void prepare(const uint8_t *secret_key, size_t len, const int64_t *values, size_t count);
void c_len(int times);
void c_range(int times);
void c_add_one(int times);
void c_encrypt(int times);
void c_add(int times);
void c_times(int times);
void c_partial(int times);
void c_decrypt(int times);
