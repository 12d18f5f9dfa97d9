#include "cases/quantities.h"

#include "cases/kernel.h"
#include "cases/name.h"
#include "cases/support.h"
#include "cases/values.h"
#include "ref/layout.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#define LEAST_TELLING_OUTPUTS 8

void qc_quantities_add(qc_quantities *quantities, qc_quantity quantity) {
    assert(quantities->count < QC_MAX_QUANTITIES);
    quantities->items[quantities->count++] = quantity;
}

void qc_quantities_make(qc_quantities *quantities, const qc_spec *example) {
    *quantities = (qc_quantities){.op = example->op};
    const qc_catalogue *catalogue = example->catalogue;
    const char *family = qc_kernel_family(example->kernel);
    for (uint32_t i = 0; i < catalogue->kernel_count; i++) {
        const qc_kernel *kernel = catalogue->kernels[i];
        if (kernel->op == example->op->kernel_op &&
            (!example->op->tests_compiler || strcmp(qc_kernel_family(kernel), family) == 0) &&
            quantities->kernel_count < QC_MAX_KERNEL_CHOICES) {
            quantities->kernels[quantities->kernel_count++] = kernel;
        }
    }
    for (const qc_quantity *size = example->op->sizes; size->name; size++) {
        qc_quantities_add(quantities, *size);
    }
    qc_quantities_add_choices(quantities);
    qc_quantities_add_values(quantities);
}

bool qc_quantities_have_kernel(const qc_quantities *quantities, const qc_kernel *kernel) {
    for (size_t i = 0; i < quantities->kernel_count; i++) {
        if (quantities->kernels[i] == kernel) {
            return true;
        }
    }
    return false;
}

uint32_t qc_case_named_stage(const qc_case *built) {
    uint32_t stage = 0;
    while (stage + 1 < built->stage_count && built->stages[stage].kernel != built->spec.kernel) {
        stage++;
    }
    return stage;
}

static bool fill_up_to(qc_case *built, uint32_t last, uint64_t seed) {
    bool good = true;
    for (uint32_t stage = 0; good && stage <= last; stage++) {
        good = qc_case_fill(built, stage, seed) && (stage == last || qc_case_predict(built, stage));
    }
    return good;
}

void qc_quantities_measure(const qc_quantities *quantities, const qc_spec *spec, uint32_t stage,
                           const uint64_t *seed, int64_t *values) {
    qc_case built;
    qc_case_build(&built, spec);
    stage = stage < built.stage_count ? stage : qc_case_named_stage(&built);
    if (seed && !fill_up_to(&built, stage, *seed)) {
        qc_case_free(&built);
        qc_case_build(&built, spec);
    }
    const qc_reading reading = {quantities, &built, &built.stages[stage]};
    for (size_t i = 0; i < quantities->count; i++) {
        values[i] = quantities->items[i].get(&reading, quantities->items[i].which);
    }
    qc_case_free(&built);
}

static bool has_idle_tap(qc_window window, int64_t inputs, int64_t outputs) {
    bool is_idle = false;
    for (int64_t tap = 0; tap < window.taps && !is_idle; tap++) {
        const int64_t offset = tap * window.dilation - window.pad_before;
        /* The first output for which the tap is past the leading pad. */
        const int64_t output = offset < 0 ? (window.stride - 1 - offset) / window.stride : 0;
        is_idle = output >= outputs || output * window.stride + offset >= inputs;
    }
    return is_idle;
}

bool qc_spec_is_degenerate(const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    const qc_stage *stage = &built.stages[qc_case_named_stage(&built)];
    /* A deconv's taps are idle where those of the conv with the same window are. */
    const bool transposed = qc_op_is_transposed(stage->kernel->op);
    const qc_tensor *read = transposed ? stage->output : stage->input;
    const qc_tensor *made = transposed ? stage->input : stage->output;
    if (stage->weights && (has_idle_tap(stage->height, read->h, made->h) ||
                           has_idle_tap(stage->width, read->w, made->w))) {
        return true;
    }
    return !spec->op->tests_compiler && qc_tensor_elements(stage->output) < LEAST_TELLING_OUTPUTS;
}

bool qc_spec_has_quantized_output(const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    return qc_type_is_code(built.stages[qc_case_named_stage(&built)].output->type);
}

bool qc_spec_settle(qc_spec *spec) {
    if (!qc_spec_is_runnable(spec)) {
        return false;
    }
    /* Only the parser knows all that a name may not have. */
    char name[QC_NAME_CAPACITY];
    qc_error ignored;
    qc_spec_print(spec, name);
    return qc_spec_parse(spec->catalogue, name, spec, &ignored);
}

void qc_quantity_spell(const qc_quantities *quantities, const qc_quantity *quantity, int64_t value,
                       char words[QC_VALUE_WORDS_CAPACITY]) {
    if (quantity->kind == QC_QUANTITY_CHOICE) {
        (void)snprintf(words, QC_VALUE_WORDS_CAPACITY, "%s",
                       quantity->word(quantities, quantity->which, value));
    } else if (quantity->kind == QC_QUANTITY_PAIR) {
        (void)snprintf(words, QC_VALUE_WORDS_CAPACITY, "%" PRId64 "x%" PRId64, value, value);
    } else {
        (void)snprintf(words, QC_VALUE_WORDS_CAPACITY, "%" PRId64, value);
    }
}
