/* Usage: c-tests [--quick] [PART_OF_A_NAME], from the top of the repository. */
#include "check.h"

#include <setjmp.h>

bool quick;

typedef struct test {
    struct test *next;
    const char *name;
    void (*run)(void);
    bool slow;
} test;

typedef struct kept {
    struct kept *next;
    void *handle;
    void (*release)(void *);
} kept;

static test *tests, **last_test = &tests;
static kept *all_kept;
static jmp_buf end_of_test;

void add_test(const char *name, void (*run)(void), bool slow) {
    *last_test = allocate(sizeof(test));
    **last_test = (test){NULL, name, run, slow};
    last_test = &(*last_test)->next;
}

void fail(const char *file, int line, const char *what, const char *why) {
    printf("%s:%d: %s: %s\n", file, line, what, why);
    longjmp(end_of_test, 1);
}

const veilfit_error *expect(veilfit_error *error, veilfit_code code, const char *cause, const char *file, int line,
                            const char *call) {
    const char *message = veilfit_error_message(KEEP(error, error));
    if (veilfit_error_code(error) == code && strstr(message, cause)) return error;
    printf("code %d, expected %d\n", veilfit_error_code(error), code);
    fail(file, line, call, error ? message : "succeeded");
}

void *keep(void *handle, void (*release)(void)) {
    kept *entry = allocate(sizeof *entry);
    *entry = (kept){all_kept, handle, (void (*)(void *))release};
    all_kept = entry;
    return handle;
}

void *scratch_memory(size_t size) { return keep(allocate(size + 1), (void (*)(void))free); }

static bool passes(const test *each) {
    if (setjmp(end_of_test)) return false;
    each->run();
    return true;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    quick = argc > 1 && same(argv[1], "--quick");
    const char *filter = argc > 1 + quick ? argv[1 + quick] : "";
    int passed = 0, failed = 0;
    printf("veilfit %s, %s kernel\n", veilfit_version(), veilfit_kernel_name());
    for (const test *each = tests; each; each = each->next) {
        if (!strstr(each->name, filter)) continue;
        if (quick && each->slow) {
            printf("skipped %s\n", each->name);
            continue;
        }
        bool ok = passes(each);
        printf("%s %s\n", ok ? "ok     " : "FAILED ", each->name);
        passed += ok;
        failed += !ok;
        for (kept *entry; (entry = all_kept); free(entry)) {
            all_kept = entry->next;
            entry->release(entry->handle);
        }
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
