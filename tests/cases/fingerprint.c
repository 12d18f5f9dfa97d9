/* fingerprint smoke|standard|full [EVERY]: prints every name of a suite, and for every EVERYth a
 * hash of its data and accepted ranges. Two platforms must print the same.
 *
 * fingerprint -: the same for each name on standard input. */
#include "tests/cases/made.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct progress {
    unsigned long every, count;
} progress;

static void print_case(void *user, const qc_spec *spec) {
    progress *done = user;
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    if (done->count++ % done->every != 0) {
        puts(name);
        return;
    }
    qc_case built;
    make_case(&built, spec, 0);
    printf("%s %016" PRIx64 "\n", name, case_hash(&built));
    qc_case_free(&built);
}

int main(int count, char **arguments) {
    const char *const suites[] = {"smoke", "standard", "full"};
    progress done = {.every = count > 2 ? strtoul(arguments[2], NULL, 10) : 1};
    if (count == 2 && strcmp(arguments[1], "-") == 0) {
        for (char name[QC_NAME_CAPACITY]; scanf("%255s", name) == 1;) {
            const qc_spec spec = spec_named(name);
            print_case(&done, &spec);
        }
        return 0;
    }
    for (qc_suite suite = 0; count > 1 && done.every > 0 && suite <= QC_SUITE_FULL; suite++) {
        if (strcmp(arguments[1], suites[suite]) == 0) {
            for_each_case(suite, print_case, &done);
            return 0;
        }
    }
    (void)fputs("usage: fingerprint smoke|standard|full [EVERY], or fingerprint -\n", stderr);
    return 2;
}
