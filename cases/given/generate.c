/* From a folder's problem to its cases, and back. */
#include "cases/generator.h"
#include "cases/given/forms.h"
#include "cases/given/part.h"
#include "cases/name.h"
#include "cases/redraw.h"
#include "cases/schemes.h"
#include "cases/support.h"
#include "ref/matrices.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* These depend on the kernel, and leave the values as they are. */
#define KERNEL_OPTIONS (QC_BIT(QC_OPTION_WHOLE_BIAS) | QC_BIT(QC_OPTION_CONSTANT_B))

/* A kernel that is spared the drawn data with results past int32 is spared such values too. */
static bool supports_values(const qc_given *given, qc_spec spec, qc_error *error) {
    spec.data = given->large_results ? QC_DATA_SATURATE : spec.data;
    return qc_spec_supported(&spec, error);
}

/* A case that the backend takes is one that redrawing leaves as it is. */
static bool is_within_limits(const qc_spec *spec) {
    qc_spec redrawn = *spec;
    if (!qc_spec_is_taken(spec, NULL) || !qc_spec_redraw(&redrawn)) {
        return false;
    }
    char before[QC_NAME_CAPACITY];
    char after[QC_NAME_CAPACITY];
    qc_spec_print(spec, before);
    qc_spec_print(&redrawn, after);
    return strcmp(before, after) == 0;
}

static bool is_taken(const qc_given *given, qc_spec *spec) {
    const qc_kernel *kernel = spec->kernel;
    if (given->whole_bias && kernel->flags & QC_KERNEL_WHOLE_BIAS &&
        !(spec->schemes & QC_FLOAT_SUMS)) {
        spec->options |= QC_BIT(QC_OPTION_WHOLE_BIAS);
    }
    if (!(kernel->flags & QC_KERNEL_CONSTANT_B)) {
        spec->options &= ~QC_BIT(QC_OPTION_CONSTANT_B);
    }
    qc_error ignored;
    return qc_spec_is_runnable(spec) && supports_values(given, *spec, &ignored) &&
           is_within_limits(spec);
}

/* Of the kernel's sizes, the greatest that divides the folder's, or the least if it has none. */
static int32_t group_size_for(const qc_given *given, const qc_kernel *kernel) {
    const int32_t own = given->whole.spec.group_size;
    const uint32_t sizes = qc_kernel_group_sizes(kernel);
    for (int32_t size = own; size > 0; size -= QC_GROUP_STEP) {
        if (own % size == 0 && sizes & QC_BIT(size / QC_GROUP_STEP)) {
            return size;
        }
    }
    return own ? own : QC_GROUP_STEP * (int32_t)qc_rotate_bits(sizes, 0);
}

static int compare_masks(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* A new array, in rising order: how each set of those schemes differs from `nearest`. A set has at
 * most one scheme of each group. */
static uint32_t *list_changes(uint32_t schemes, uint32_t nearest, size_t *count) {
    *count = 1;
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        *count *= 1 + (size_t)__builtin_popcount(schemes & *group);
    }
    uint32_t *changes = qc_allocate(*count, sizeof *changes);
    size_t listed = 1;
    changes[0] = nearest;
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        const size_t without = listed;
        for (uint32_t rest = schemes & *group; rest != 0; rest &= rest - 1) {
            for (size_t index = 0; index < without; index++) {
                changes[listed++] = changes[index] ^ (rest & -rest);
            }
        }
    }
    qsort(changes, *count, sizeof *changes, compare_masks);
    return changes;
}

static bool try_form(const qc_given *given, const qc_catalogue *catalogue, const qc_kernel *kernel,
                     uint32_t turn, uint32_t schemes, qc_spec *spec) {
    const bool expressed = qc_given_in_form(given, schemes, group_size_for(given, kernel), spec);
    spec->catalogue = catalogue;
    spec->kernel = kernel;
    qc_layouts_rotate(spec, turn);
    return expressed && is_taken(given, spec);
}

/* The problem in the form nearest to the folder's that the kernel takes. With none, `spec` is left
 * as one that the kernel refuses. */
static bool suit(const qc_given *given, const qc_catalogue *catalogue, const qc_kernel *kernel,
                 uint32_t turn, qc_spec *spec) {
    const uint32_t own = given->whole.spec.schemes;
    const uint32_t declared = qc_kernel_schemes(kernel);
    const uint32_t nearest = (own | given->named_properties) & declared;
    if (try_form(given, catalogue, kernel, turn, nearest, spec)) {
        return true;
    }
    size_t count = 0;
    uint32_t *changes =
        list_changes(declared & ~given->impossible & (own | ~QC_GIVEN_FIXED), nearest, &count);
    bool taken = false;
    for (size_t index = 0; !taken && index < count; index++) {
        taken = try_form(given, catalogue, kernel, turn, nearest ^ changes[index], spec);
    }
    free(changes);
    if (!taken) {
        try_form(given, catalogue, kernel, turn, own & (declared | given->needed | QC_GIVEN_FIXED),
                 spec);
        is_taken(given, spec);
    }
    return taken;
}

/* Of a spec that `suit` has left. A scheme's name would not tell a user what the values lack. */
static void explain_refusal(const qc_given *given, const qc_spec *spec, qc_error *error) {
    const qc_kernel *kernel = spec->kernel;
    const bool needs_whole_bias =
        kernel->required_schemes & QC_SCHEME_INT32_BIAS || kernel->flags & QC_KERNEL_WHOLE_BIAS;
    const uint32_t unmet = kernel->required_schemes & given->impossible;
    const struct {
        bool missed;
        const char *what;
    } needs[] = {
        {needs_whole_bias && given->whole.stages->bias && given->impossible & QC_SCHEME_INT32_BIAS,
         "each bias to be a whole multiple of input_scale * weight_scale"},
        {unmet & QC_SCHEME_ONE_WEIGHT_SCALE, "all of the weights' scales to be equal"},
        {unmet & QC_SCHEME_SYMMETRIC_WEIGHTS, "weights from -127 to 127"},
        {unmet & QC_SCHEME_SYMMETRIC && !given->whole.stages->output_scales,
         "activations from -127 to 127"},
        {kernel->required_schemes & QC_SCHEME_SYMMETRIC && given->whole.stages->input_scales &&
             given->off_centre,
         "rows with no zero points"},
        {unmet & (QC_SCHEME_F16_SCALES | QC_SCHEME_F16_ACTIVATION_SCALES),
         "scales that fp16 holds"},
        {given->needed & QC_SCHEME_SIGNED_SCALES & ~qc_kernel_schemes(kernel),
         "the weights' scales to be positive"},
    };
    for (size_t i = 0; i < QC_COUNT(needs); i++) {
        if (needs[i].missed) {
            qc_error_set(error, "%s needs %s", kernel->name, needs[i].what);
            return;
        }
    }
    qc_error_set(error, "it is past the limits of %s", kernel->name);
    supports_values(given, *spec, error);
}

static uint32_t layouts_of(const qc_given *given, const qc_kernel *kernel) {
    return qc_layouts_count(&(qc_spec){.op = given->whole.spec.op, .kernel = kernel});
}

/* The dumped case, if the catalogue has its kernel and layouts and they still take the problem. */
static bool find_dumped(const qc_given *given, const qc_catalogue *catalogue, qc_spec *spec) {
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *kernel = catalogue->kernels[index];
        char name[QC_NAME_CAPACITY];
        (void)snprintf(name, sizeof name, "%s.%s.", qc_op_name(kernel->op), kernel->name);
        const bool named = strncmp(name, given->dumped_as, strlen(name)) == 0;
        for (uint32_t turn = 0; named && turn < layouts_of(given, kernel); turn++) {
            if (suit(given, catalogue, kernel, turn, spec)) {
                qc_spec_print(spec, name);
                if (strncmp(name, given->dumped_as, strlen(given->dumped_as)) == 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

bool qc_given_generate(const qc_given *given, const qc_catalogue *catalogue, bool every_layout,
                       qc_spec_sink *sink, void *user, qc_error *error) {
    qc_spec spec;
    const qc_kernel *dumped = find_dumped(given, catalogue, &spec) ? spec.kernel : NULL;
    if (dumped) {
        sink(user, &spec);
    }
    /* From the shape, so that neither an edit nor another folder changes a case's layouts. */
    char shape[QC_SHAPE_CAPACITY];
    given->whole.spec.op->print(&given->whole.spec, shape);
    const uint32_t rotation = qc_hash_text(0, shape) % UINT16_MAX;
    bool taken = dumped != NULL;
    bool has_reason = false;
    qc_error_set(error, "the backend has no %s", given->whole.spec.op->name);
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *kernel = catalogue->kernels[index];
        if (kernel->op != given->kernel.op || (kernel == dumped && !every_layout)) {
            continue;
        }
        for (uint32_t turn = 0; turn < layouts_of(given, kernel); turn++) {
            if (suit(given, catalogue, kernel, rotation + turn, &spec)) {
                sink(user, &spec);
                taken = true;
                if (!every_layout) {
                    break;
                }
            } else if (!has_reason) {
                /* The first kernel is the likeliest to be the general one. */
                has_reason = true;
                explain_refusal(given, &spec, error);
            }
        }
    }
    return taken;
}

bool qc_given_attach(const qc_given *given, qc_spec *spec, qc_error *error) {
    const qc_spec *whole = &given->whole.spec;
    if (spec->given.hash != whole->given.hash) {
        return qc_error_set(error, "the folder's values are not those that the name was made for");
    }
    qc_spec part;
    const bool expressed = qc_given_in_form(given, spec->schemes, spec->group_size, &part);
    part.shape = spec->shape;
    part.given = spec->given;
    const uint32_t optional = KERNEL_OPTIONS | QC_BIT(QC_OPTION_REPEAT);
    part.options = (part.options & ~optional) | (spec->options & optional);
    char asked[QC_NAME_CAPACITY];
    char held[QC_NAME_CAPACITY];
    qc_spec_print_problem(spec, asked);
    qc_spec_print_problem(&part, held);
    if (!expressed || strcmp(asked, held) != 0 || !qc_given_part_fits(spec, &whole->shape) ||
        (qc_spec_has(spec, QC_OPTION_WHOLE_BIAS) && !given->whole_bias)) {
        qc_spec_print_problem(whole, held);
        return qc_error_set(
            error, "the name is neither of the folder's problem, %s, nor of a part of it", held);
    }
    spec->given.values = given;
    return !given->large_results || supports_values(given, *spec, error);
}
