/* What the example hosts share: any failure ends the program with its cause. */
#ifndef HOST_H
#define HOST_H

#include <stdio.h>
#include <stdlib.h>
#include <veilfit.h>

static inline void check(veilfit_error *error) {
    if (!error) return;
    fprintf(stderr, "error: %s\n", veilfit_error_message(error));
    veilfit_error_free(error);
    exit(EXIT_FAILURE);
}

/* For a result of the C library that is NULL on failure. */
static inline void *required(void *result, const char *what) {
    if (result) return result;
    perror(what);
    exit(EXIT_FAILURE);
}

/* Zeroed memory. */
static inline void *allocate(size_t size) { return required(calloc(1, size), "calloc"); }

/* A veilfit_bytes as the two arguments that a call takes. */
#define BYTES(bytes) veilfit_bytes_data(bytes), veilfit_bytes_len(bytes)

#endif
