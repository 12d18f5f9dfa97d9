#include "cases/suites.h"

#include "cases/cost.h"
#include "cases/name.h"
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
        if (kernel->op != generator->op->kernel_op ||
            (generator->wanted && !generator->wanted(generator->user, generator->op, kernel))) {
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

void qc_suite_generate_wanted(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                              qc_kernel_filter *wanted, qc_spec_sink *sink, void *user) {
    generate((qc_generator){.whole_catalogue = catalogue,
                            .suite = suite,
                            .wanted = wanted,
                            .sink = sink,
                            .user = user},
             qc_case_ops, version);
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

bool qc_shape_options_check(const char *options, qc_error *error) {
    /* It has the options of all the others. */
    qc_spec spec = {.op = &qc_case_linear};
    return qc_spec_parse_options(options, &spec, error) &&
           (!spec.given.named || qc_error_set(error, "values come from --data"));
}

static bool takes_kind(const qc_case_op *op, const qc_user_shape *listed) {
    return listed->is_product
               ? op->take_product != NULL
               : op->take_shape && !op->take_product &&
                     qc_op_is_transposed(op->kernel_op) == qc_shape_is_transposed(&listed->shape);
}

/* Adds what the kernel needs, unless that would take away something that was asked for. */
static bool suit_kernel(qc_spec *spec, qc_error *error) {
    const qc_spec asked = *spec;
    qc_spec_suit_schemes(spec);
    qc_spec_set_schemes(spec, spec->schemes);
    if (spec->op->take_shape) {
        spec->op->take_shape(spec);
    }
    if (asked.schemes & ~spec->schemes || asked.options & ~spec->options ||
        asked.data != spec->data || (asked.group_size && asked.group_size != spec->group_size)) {
        *spec = asked;
    }
    return qc_spec_check_runnable(spec, error);
}

static bool generate_shape_case(const qc_shape_request *request, qc_spec spec, qc_spec_sink *sink,
                                void *user, qc_error *error) {
    if (request->options && !qc_spec_parse_options(request->options, &spec, error)) {
        return false;
    }
    if (spec.op->take_product) {
        spec.op->take_product(&spec, request->listed.batched_weights);
    }
    qc_layouts_rotate(&spec, request->rotation);
    if (!suit_kernel(&spec, error)) {
        return false;
    }
    spec = redrawn_in_its_shape(&spec);
    sink(user, &spec);
    return true;
}

/* With or without `filters`: those of the shape's own op, or those that prepare its operands. */
static qc_shape_fate generate_on_kernels(const qc_shape_request *request, bool filters,
                                         qc_spec_sink *sink, void *user, qc_error *error) {
    const qc_catalogue *catalogue = request->catalogue;
    /* A shape may be too large for floats alone, and then only their kernels leave it out. */
    bool tried = false;
    bool within_limits = false;
    bool selected = false;
    qc_error_set(error, "it has none of that op in version %u of the suites", request->version);
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *kernel = catalogue->kernels[index];
        const qc_spec spec = {.op = qc_case_op_of(kernel->op),
                              .catalogue = catalogue,
                              .kernel = kernel,
                              .shape = request->listed.shape};
        if (spec.op->has_filters != filters || !takes_kind(spec.op, &request->listed) ||
            qc_kernel_since(kernel) > request->version) {
            continue;
        }
        /* The first kernel is the likeliest to be the general one, so its reason is kept. */
        qc_error later;
        qc_error *reason = tried ? &later : error;
        tried = true;
        within_limits = within_limits || qc_spec_within_limits(&spec, reason);
        selected |= within_limits && generate_shape_case(request, spec, sink, user, reason);
    }
    if (selected) {
        return QC_SHAPE_SELECTED;
    }
    return within_limits || !tried ? QC_SHAPE_UNSUPPORTED : QC_SHAPE_PAST_LIMITS;
}

qc_shape_fate qc_shape_generate(const qc_shape_request *request, qc_spec_sink *sink, void *user,
                                qc_error *error) {
    const qc_shape_fate fate = generate_on_kernels(request, true, sink, user, error);
    if (fate != QC_SHAPE_PAST_LIMITS) {
        qc_error ignored;
        generate_on_kernels(request, false, sink, user, &ignored);
    }
    return fate;
}
