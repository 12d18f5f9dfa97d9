/* A step of the build: writes the source that defines session/builtin_must_pass.h. */
#include "gpu/builtin/builtin.h"
#include "harness/selection/selection.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "we") : NULL;
    if (!file) {
        qc_note("write_must_pass needs a file that it can write");
        return EXIT_FAILURE;
    }
    (void)fputs("#include \"harness/session/builtin_must_pass.h\"\n"
                "const qc_name_set qc_builtin_must_pass[] = {{0, 0}",
                file);
    for (qc_selection none = {.version = 1}; none.version <= QC_SUITE_VERSION; none.version++) {
        qc_name_set list = {0};
        free(qc_selection_must_pass(&none, qc_builtin_backend()->catalogue, &list));
        (void)fprintf(file, ", {%" PRIu64 ", 0x%" PRIx64 "U}", list.count, list.hash);
    }
    (void)fputs("};\n", file);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
