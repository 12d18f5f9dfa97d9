/* Writes generated programs for the tests that need other tools: write_samples FOLDER COUNT gives
 * NAME.txt, .spv, .bin (the evaluator's results) and, where there is one, .comp. */
#include "cases/programs/generate.h"
#include "gpu/programs/emit.h"
#include "gpu/programs/glsl.h"
#include "programs/text.h"
#include "ref/programs/evaluate.h"
#include "tests/programs/support.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static void write_file(const char *stem, const char *suffix, const void *bytes, size_t count) {
    char *path = qc_format("%s%s", stem, suffix);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, count, file) != count || fclose(file) != 0) {
        perror(path);
        exit(1);
    }
    free(path);
}

/* The bytes of each output and buffer variable, one after another. */
static void write_results(const char *stem, const qc_program *program,
                          const qc_evaluation *evaluation) {
    uint8_t *bytes = qc_allocate(evaluation->layout.output_bytes, 1);
    size_t count = 0;
    for (uint32_t i = 0; i < program->count; i++) {
        qc_value_type type;
        const size_t length = qc_program_result_length(program, i, &type);
        memcpy(bytes + count, evaluation->output + (length ? evaluation->layout.offsets[i] : 0),
               length * qc_type_stride(type));
        count += length * qc_type_stride(type);
    }
    write_file(stem, ".bin", bytes, count);
    free(bytes);
}

int main(int count, char **arguments) {
    for (long seed = 0; count == 3 && seed < strtol(arguments[2], NULL, 10); seed++) {
        qc_program_profile profile = sample_profile((uint64_t)seed);
        if (!qc_program_can_emit_matrices()) {
            profile.matrix = (qc_profile_matrix){0};
        }
        qc_program program = qc_program_generate((uint64_t)seed, &profile);
        qc_evaluation evaluation;
        qc_error error;
        if (!qc_program_evaluate(&program, false, &evaluation, &error)) {
            fprintf(stderr, "seed %ld: %s\n", seed, error.text);
            exit(1);
        }
        char *stem = qc_format("%s/%ld-v%u", arguments[1], seed, profile.spirv_minor);
        char *text = qc_program_text(&program), *glsl = qc_program_glsl(&program);
        const qc_spirv_words module = qc_program_emit(&program, &evaluation.layout);
        write_file(stem, ".txt", text, strlen(text));
        write_file(stem, ".spv", module.data, 4 * module.count);
        write_results(stem, &program, &evaluation);
        if (glsl) {
            write_file(stem, ".comp", glsl, strlen(glsl));
        }
        free(module.data);
        free(glsl);
        free(text);
        free(stem);
        qc_evaluation_free(&evaluation);
        qc_program_free(&program);
    }
    return count == 3 ? 0 : 2;
}
