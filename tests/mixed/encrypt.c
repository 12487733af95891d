/* encrypt OWNER-PUBLIC-KEY NUMBER: writes the encrypted number to standard output. */
#include "files.h"

int main(int count, char **arguments) {
    if (count != 3) return EXIT_FAILURE;
    LOAD(owner_public_key, key, arguments[1]);
    const char *number = arguments[2];
    veilfit_range *range;
    veilfit_plaintexts *value;
    veilfit_ciphertexts *encrypted;
    veilfit_bytes *saved;
    check(veilfit_range_integers(0, 100, &range));
    check(veilfit_plaintexts_parse(range, &number, 1, &value));
    check(veilfit_owner_public_key_encrypt(key, value, &encrypted));
    check(veilfit_ciphertexts_save(encrypted, &saved));
    return fwrite(veilfit_bytes_data(saved), veilfit_bytes_len(saved), 1, stdout) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
