#include "cases/suites.h"

#include "cases/cost.h"
#include "cases/redraw.h"
#include "cases/resize_kind.h"
#include "cases/schemes.h"
#include "cases/support.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* A kind is drawn for a kernel in the first version that has both. Drawing it again among newer
 * kernels would deal other layouts, and so add cases that show nothing new. */
static bool is_due(const qc_generator_kind *kind, const qc_kernel *kernel, uint32_t version) {
    return kind->since <= version &&
           (kind->since == version || qc_kernel_since(kernel) == version ||
            kind->uses_other_kernels);
}

static void generate_op(qc_generator *generator) {
    for (uint32_t index = 0; index < generator->catalogue->kernel_count; index++) {
        const qc_kernel *kernel = generator->catalogue->kernels[index];
        if (kernel->op != generator->op->kernel_op) {
            continue;
        }
        for (const qc_generator_kind *kind = generator->op->kinds; kind->generate; kind++) {
            if (is_due(kind, kernel, generator->version)) {
                kind->generate(generator, kernel);
            }
        }
        if (is_due(&qc_resize_kind, kernel, generator->version)) {
            qc_resize_kind.generate(generator, kernel);
        }
    }
}

/* The generator has all but its catalogue and its version. */
static void generate(qc_generator generator, const qc_case_op *const *ops, uint32_t version) {
    const qc_catalogue *catalogue = generator.whole_catalogue;
    const qc_kernel **kernels = qc_allocate(catalogue->kernel_count, sizeof(const qc_kernel *));
    qc_catalogue visible = *catalogue;
    visible.kernels = kernels;
    visible.kernel_count = 0;
    visible.flags &= ~QC_CATALOGUE_ASKED;
    generator.catalogue = &visible;
    generator.as_drawn = generator.as_drawn || !qc_catalogue_has_limits(catalogue);
    for (generator.version = 1; generator.version <= version; generator.version++) {
        for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
            if (qc_kernel_since(catalogue->kernels[index]) == generator.version) {
                kernels[visible.kernel_count++] = catalogue->kernels[index];
            }
        }
        for (const qc_case_op *const *op = ops; *op; op++) {
            generator.op = *op;
            generate_op(&generator);
        }
    }
    qc_dictionary_free(&generator.names);
    free(kernels);
}

void qc_suite_generate_ops(const qc_case_op *const *ops, const qc_catalogue *catalogue,
                           qc_suite suite, uint32_t version, qc_spec_sink *sink, void *user) {
    generate(
        (qc_generator){.whole_catalogue = catalogue, .suite = suite, .sink = sink, .user = user},
        ops, version);
}

void qc_suite_vary(const qc_catalogue *catalogue, uint64_t variation, qc_spec_sink *sink,
                   void *user) {
    generate((qc_generator){.whole_catalogue = catalogue,
                            .suite = QC_SUITE_STANDARD,
                            .variation = variation,
                            .sink = sink,
                            .user = user},
             qc_case_ops, QC_SUITE_VERSION);
}

void qc_suite_generate(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                       qc_spec_sink *sink, void *user) {
    qc_suite_generate_ops(qc_case_ops, catalogue, suite, version, sink, user);
}

void qc_suite_generate_as_drawn(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                                qc_spec_sink *sink, void *user) {
    generate((qc_generator){.whole_catalogue = catalogue,
                            .suite = suite,
                            .as_drawn = true,
                            .sink = sink,
                            .user = user},
             qc_case_ops, version);
}

/* The user chose the shape, so a case that would need another stays as it is, to be declined. */
static qc_spec redrawn_in_its_shape(const qc_spec *spec) {
    qc_spec redrawn = *spec;
    return qc_spec_redraw(&redrawn) && memcmp(&redrawn.shape, &spec->shape, sizeof spec->shape) == 0
               ? redrawn
               : *spec;
}

bool qc_shape_generate(const qc_catalogue *catalogue, uint32_t version, const qc_shape *shape,
                       uint32_t rotation, qc_spec_sink *sink, void *user, qc_error *error) {
    /* A shape may be too large for floats alone, and then only their kernels leave it out. */
    bool tried = false;
    bool within_limits = false;
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *kernel = catalogue->kernels[index];
        qc_spec spec = {.op = qc_case_op_of(kernel->op),
                        .catalogue = catalogue,
                        .kernel = kernel,
                        .shape = *shape};
        if (!spec.op->take_shape || qc_kernel_since(kernel) > version || qc_spec_is_linear(&spec) ||
            qc_op_is_transposed(kernel->op) != qc_shape_is_transposed(shape)) {
            continue;
        }
        tried = true;
        within_limits = within_limits || qc_spec_within_limits(&spec, error);
        qc_layouts_rotate(&spec, rotation);
        spec.op->take_shape(&spec);
        qc_spec_suit_schemes(&spec);
        if (qc_spec_is_runnable(&spec)) {
            spec = redrawn_in_its_shape(&spec);
            sink(user, &spec);
        }
    }
    return within_limits || !tried;
}
