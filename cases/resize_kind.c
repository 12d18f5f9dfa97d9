#include "cases/resize_kind.h"

#include "cases/cost.h"
#include "cases/support.h"
#include "ref/op.h"
#include "util/memory.h"

#include <stdlib.h>

#define MOST_BYTES 65536
#define TRIES 16

typedef struct spec_pool {
    qc_spec *specs;
    size_t count;
} spec_pool;

static void keep_small(void *user, const qc_spec *spec) {
    spec_pool *pool = user;
    if (qc_spec_cost(spec).bytes <= MOST_BYTES) {
        pool->specs = qc_grow(pool->specs, pool->count, sizeof *spec);
        pool->specs[pool->count++] = *spec;
    }
}

/* The same whichever suite is being generated. */
static spec_pool draw_pool(const qc_generator *generator, const qc_kernel *kernel) {
    spec_pool pool = {0};
    qc_generator inner = *generator;
    inner.suite = QC_SUITE_STANDARD;
    inner.variation = qc_hash_text(generator->variation, "resize");
    inner.as_drawn = true;
    inner.sink = keep_small;
    inner.user = &pool;
    inner.names = (qc_dictionary){0};
    inner.op->kinds->generate(&inner, kernel);
    qc_dictionary_free(&inner.names);
    return pool;
}

/* The batch, the channels, the height and the width take turns in growing, and now and then all
 * do. A third go straight to the case's own shape, a third first run as prepared, and a third first
 * run on any other, from which they may have to grow again. */
static void draw_shapes(qc_spec *spec, uint32_t draw, qc_random *random) {
    const qc_shape *shape = &spec->shape;
    const int32_t sizes[] = {shape->batch, shape->input_channels, qc_axis_steps(&shape->height),
                             qc_axis_steps(&shape->width)};
    const bool has_window = qc_ref_op_of(spec->kernel->op)->uses & QC_USES_WINDOW;
    const bool is_linear = qc_spec_is_linear(spec);
    const bool fixed[] = {spec->kernel->flags & QC_KERNEL_NO_BATCH, has_window || is_linear,
                          is_linear, spec->kernel->flags & QC_KERNEL_ONE_ROW};
    /* The later convs of a funnel halve the size three times, and must keep their pads. */
    const int32_t pixel_step = spec->recipe == QC_RECIPE_FUNNEL ? 8 : 1;
    const uint32_t turn = draw % 5;
    spec->from.given = true;
    spec->via.given = draw % 3 > 0;
    for (uint32_t axis = 4 - shape->rank; axis < 4; axis++) {
        if (fixed[axis] || (axis != turn && turn < 4 && !fixed[turn])) {
            continue;
        }
        const int32_t step = axis < 2 ? 1 : pixel_step;
        const int32_t more = qc_random_between(random, 1, axis == 0 || step > 1 ? 2 : 9);
        const int32_t other = qc_random_between(random, (1 - sizes[axis]) / step, more);
        spec->from.more[axis] = more * step;
        if (spec->via.given) {
            spec->via.more[axis] = (draw % 3 == 1 ? more : other) * step;
        }
    }
}

static void generate(qc_generator *generator, const qc_kernel *kernel) {
    static const qc_counts counts = {15, 120, 1200};
    if (!(kernel->flags & QC_KERNEL_RESIZES)) {
        return;
    }
    const spec_pool pool = draw_pool(generator, kernel);
    for (uint32_t draw = 0; pool.count > 0 && draw < qc_generator_count(generator, counts);
         draw++) {
        qc_random random = qc_generator_random(generator, kernel, "resize", draw);
        for (uint32_t tried = 0; tried < TRIES; tried++) {
            qc_spec spec = pool.specs[qc_random_bits(&random) % pool.count];
            spec.catalogue = generator->catalogue;
            draw_shapes(&spec, draw, &random);
            if (qc_spec_is_runnable(&spec)) {
                qc_generator_emit(generator, qc_counts_suite(counts, draw), spec);
                break;
            }
        }
    }
    free(pool.specs);
}

const qc_generator_kind qc_resize_kind = {.since = 2, .generate = generate};
