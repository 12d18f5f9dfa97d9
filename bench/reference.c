/* build/bench_reference < bench/shapes.txt
 * Times the reference conv of each dense shape against one cblas_sgemm of the same size, on one
 * core. The three are timed in turn, and each figure is the best of its rounds. */
#include "cases/cases.h"
#include "cases/op.h"
#include "cases/values.h"
#include "ref/accumulate.h"
#include "ref/columns.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ROUNDS 15

enum { SGEMM, ACCUMULATORS, RANGES, WAY_COUNT };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static float *ones(size_t count) {
    float *values = malloc(count * sizeof *values);
    for (size_t index = 0; values && index < count; index++) {
        values[index] = 1;
    }
    return values;
}

static bool time_ways(qc_case *built, double best[WAY_COUNT]) {
    const qc_stage *stage = &built->stages[0];
    const qc_product product = qc_product_of(stage);
    const int pixels = (int)(product.slices * product.pixels);
    const int depth = (int)product.depth;
    float *weights = ones(product.filters * depth);
    float *columns = ones((size_t)depth * pixels);
    float *sums = ones(product.filters * pixels);
    bool good = weights && columns && sums;
    for (int round = 0; good && round < ROUNDS * WAY_COUNT; round++) {
        const int way = round % WAY_COUNT;
        const double start = now();
        if (way == SGEMM) {
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)product.filters, pixels,
                        depth, 1, weights, depth, columns, pixels, 0, sums, pixels);
        } else {
            good = way == RANGES ? qc_ref_predict(stage, built->values, built->ranges[0])
                                 : qc_accumulate(stage, built->values, (int32_t *)sums);
        }
        const double seconds = now() - start;
        best[way] = round < WAY_COUNT || seconds < best[way] ? seconds : best[way];
    }
    free(weights);
    free(columns);
    free(sums);
    return good;
}

static bool measure(const char *text, const qc_shape *shape) {
    const qc_kernel kernel = {.name = "any", .op = QC_OP_CONV};
    const qc_spec spec = {.op = &qc_case_conv, .kernel = &kernel, .shape = *shape};
    qc_case built;
    qc_case_build(&built, &spec);
    double best[WAY_COUNT];
    const bool good =
        qc_case_fill(&built, 0, 0) && qc_case_predict(&built, 0) && time_ways(&built, best);
    qc_case_free(&built);
    if (good) {
        const double giga = qc_spec_cost(&spec).multiply_adds * 1e-9;
        printf("%-28s %12.1f %12.0f%% %12.0f%%\n", text, giga / best[SGEMM],
               100 * best[SGEMM] / best[ACCUMULATORS], 100 * best[SGEMM] / best[RANGES]);
    }
    return good;
}

int main(void) {
    openblas_set_num_threads(1);
    printf("%-28s %12s %13s %13s\n", "shape", "sgemm GMAC/s", "accumulators", "with ranges");
    char line[QC_SHAPE_CAPACITY];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "#\r\n")] = '\0';
        qc_shape shape;
        qc_error error = {"out of memory"};
        if (line[0] != '\0' && (qc_shape_parse(line, &shape, &error) != QC_SHAPE_OK ||
                                (shape.groups == 1 && !measure(line, &shape)))) {
            (void)fprintf(stderr, "%s\n", error.text);
            return 2;
        }
    }
    return 0;
}
