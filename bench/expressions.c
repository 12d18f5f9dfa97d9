/* For bench/programs.py: the number of expressions in the programs that standard input names. */
#include "cases/cases.h"
#include "cases/programs/programs.h"
#include "gpu/kernels/kernels.h"

#include <string.h>

int main(void) {
    char name[QC_NAME_CAPACITY + 1];
    size_t total = 0;
    while (fgets(name, sizeof name, stdin)) {
        qc_spec spec;
        qc_error error;
        name[strcspn(name, "\n")] = '\0';
        if (!qc_spec_parse(qc_kernels_catalogue(), name, &spec, &error)) {
            (void)fprintf(stderr, "%s\n", error.text);
            return 1;
        }
        qc_program program = qc_spec_program(&spec);
        total += qc_program_expression_count(&program);
        qc_program_free(&program);
    }
    printf("%zu\n", total);
    return 0;
}
