/* A small test runner. Any file in this folder can add a TEST; the first failed check ends that test. */
#ifndef CHECK_H
#define CHECK_H

#include <string.h>
#include <veilfit.h>

#include "host.h"

#define TEST(name) REGISTER(name, false)
/* A test that --quick leaves out. */
#define SLOW_TEST(name) REGISTER(name, true)
#define REGISTER(name, slow)                                                                                           \
    static void name(void);                                                                                            \
    [[gnu::constructor]] static void add_##name(void) { add_test(#name, name, slow); }                                 \
    static void name(void)

/* Whether the run is under --quick, for Valgrind. */
extern bool quick;

#define CHECK(holds) ((holds) ? (void)0 : fail(__FILE__, __LINE__, #holds, "is false"))
#define OK(call) expect(call, VEILFIT_OK, "", __FILE__, __LINE__, #call)
/* Expects VEILFIT_ERROR_<code> with `cause` in its message, and gives the error. */
#define REFUSED(code, cause, call) expect(call, VEILFIT_ERROR_##code, cause, __FILE__, __LINE__, #call)

/* Frees a veilfit_<type> when the test ends. */
#define KEEP(type, handle) ((veilfit_##type *)keep(handle, (void (*)(void))veilfit_##type##_free))
/* The value that veilfit_<call>(..., &out) gives. */
#define GET(type, call, ...) GET_AS(NAMED(__COUNTER__), type, call, __VA_ARGS__)
/* The same for a handle, which is freed when the test ends. */
#define NEW(type, call, ...) KEEP(type, GET(veilfit_##type *, call, __VA_ARGS__))

#define NAMED(number) JOINED(out_, number)
#define JOINED(a, b) a##b
#define GET_AS(out, type, call, ...)                                                                                   \
    __extension__({                                                                                                    \
        type out;                                                                                                      \
        expect(veilfit_##call(__VA_ARGS__, &out), VEILFIT_OK, "", __FILE__, __LINE__, #call);                          \
        out;                                                                                                           \
    })

/* A list as the two arguments that a call takes. */
#define ARRAY(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define INTS(...) ARRAY(int64_t, __VA_ARGS__)
#define TEXTS(...) ARRAY(const char *, __VA_ARGS__)

void add_test(const char *name, void (*run)(void), bool slow);
[[noreturn]] void fail(const char *file, int line, const char *what, const char *why);
const veilfit_error *expect(veilfit_error *error, veilfit_code code, const char *cause, const char *file, int line,
                            const char *call);
void *keep(void *handle, void (*release)(void));
/* Zeroed memory that is freed when the test ends. */
void *scratch_memory(size_t size);

static inline bool same(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

#endif
