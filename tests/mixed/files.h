/* Saved forms in files. */
#ifndef FILES_H
#define FILES_H

#include "host.h"

/* Declares `name`, a veilfit_TYPE that is loaded from the file at `path`. */
#define LOAD(type, name, path)                                                                                         \
    veilfit_##type *name;                                                                                              \
    do {                                                                                                               \
        static uint8_t bytes[1 << 16];                                                                                 \
        FILE *file = required(fopen(path, "rb"), path);                                                                \
        size_t len = fread(bytes, 1, sizeof bytes, file);                                                              \
        fclose(file);                                                                                                  \
        check(veilfit_##type##_load(bytes, len, &name));                                                               \
    } while (0)

#endif
