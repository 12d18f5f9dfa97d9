/* The quantities that a name chooses from a list: kernel, layouts, options, schemes and data. */
#include "cases/kernel.h"
#include "cases/quantities.h"
#include "cases/resize.h"
#include "cases/schemes.h"
#include "ref/layout.h"

#include <string.h>

/* ---- The kernel. A family or a form has the number of its first kernel ---- */

enum { KERNEL, FAMILY, FORM };

static const char *label_of(const qc_kernel *kernel, int which) {
    if (which == FORM) {
        return kernel->form ? kernel->form : "none";
    }
    return which == FAMILY ? qc_kernel_family(kernel) : kernel->name;
}

static int64_t get_kernel(const qc_reading *reading, int which) {
    const char *label = label_of(reading->stage->kernel, which);
    for (size_t i = 0; i < reading->quantities->kernel_count; i++) {
        if (strcmp(label_of(reading->quantities->kernels[i], which), label) == 0) {
            return (int64_t)i;
        }
    }
    return QC_ABSENT;
}

static const char *kernel_word(const qc_quantities *quantities, int which, int64_t value) {
    return label_of(quantities->kernels[value], which);
}

static void suit_layout(qc_layout *layout, uint32_t taken) {
    if (taken != 0 && !(taken & QC_BIT(*layout))) {
        *layout = (qc_layout)qc_rotate_bits(taken, *layout);
    }
}

/* For a family, the kernel of the case's own form if there is one, and the other way round. */
static bool set_kernel(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    const int kept = which == FAMILY ? FORM : FAMILY;
    const qc_kernel *kernel = quantities->kernels[value];
    for (size_t i = (size_t)value; i < quantities->kernel_count; i++) {
        const qc_kernel *other = quantities->kernels[i];
        if (strcmp(label_of(other, which), label_of(kernel, which)) == 0 &&
            strcmp(label_of(other, kept), label_of(spec->kernel, kept)) == 0) {
            kernel = other;
            break;
        }
    }
    spec->kernel = kernel;
    suit_layout(&spec->input_layout, kernel->input_layouts);
    suit_layout(&spec->input_b_layout, kernel->input_layouts);
    suit_layout(&spec->output_layout, kernel->output_layouts);
    qc_spec_set_schemes(spec, spec->schemes & qc_kernel_schemes(kernel));
    qc_spec_suit_schemes(spec);
    if (spec->op->take_shape && kernel->flags & QC_KERNEL_WHOLE_BIAS) {
        spec->op->take_shape(spec);
    }
    return true;
}

/* ---- Layouts ---- */

enum { INPUT, INPUT_B, OUTPUT };

static int64_t get_layout(const qc_reading *reading, int which) {
    const qc_stage *stage = reading->stage;
    const qc_tensor *const tensors[] = {stage->input, stage->input_b, stage->output};
    return tensors[which] ? (int64_t)tensors[which]->layout : QC_ABSENT;
}

static bool set_layout(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    qc_layout *const layouts[] = {&spec->input_layout, &spec->input_b_layout, &spec->output_layout};
    *layouts[which] = (qc_layout)value;
    return (which == OUTPUT ? spec->kernel->output_layouts : spec->kernel->input_layouts) &
           QC_BIT(value);
}

static const char *layout_word(const qc_quantities *quantities, int which, int64_t value) {
    (void)quantities, (void)which;
    return qc_layout_name((qc_layout)value);
}

/* ---- Options ---- */

static const struct {
    const char *name, *words[2];
} options[QC_OPTION_COUNT] = {
    [QC_OPTION_F16] = {"the float type", {"fp32", "fp16"}},
    [QC_OPTION_WINDOW_ORDER] = {.name = "the option window"},
    [QC_OPTION_PADDED_TAPS] = {.name = "the option taps"},
    [QC_OPTION_ACCUMULATORS] = {"the result", {"scaled", "the accumulators"}},
    [QC_OPTION_CONSTANT_B] = {"the second operand", {"an input", "a constant"}},
    [QC_OPTION_ALPHA] = {"alpha", {"1", "other than 1"}},
    [QC_OPTION_NO_BIAS] = {"the bias", {"present", "absent"}},
    [QC_OPTION_WHOLE_BIAS] = {.name = "the option wholebias"},
    [QC_OPTION_RELU] = {.name = "ReLU"},
    [QC_OPTION_DYNAMIC] = {.name = "dynamic quantization"},
    [QC_OPTION_REUSE] = {.name = "the reuse of buffers"},
    [QC_OPTION_ALIAS] = {.name = "the aliasing of memory"},
    [QC_OPTION_SUBMITS] = {.name = "a submit for each stage"},
    [QC_OPTION_REPEAT] = {.name = "repetition"},
};

static const char *switch_word(const qc_quantities *quantities, int which, int64_t value) {
    (void)quantities, (void)which;
    return value ? "on" : "off";
}

/* Where the stage shows it, from the stage: one stage of a chain need not be like the first. */
static int64_t get_option(const qc_reading *reading, int which) {
    if (which == QC_OPTION_NO_BIAS || which == QC_OPTION_RELU) {
        return which == QC_OPTION_RELU ? reading->stage->relu : !reading->stage->bias;
    }
    return qc_spec_has(&reading->built->spec, (qc_option)which);
}

static bool set_option(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    spec->options = value ? spec->options | QC_BIT(which) : spec->options & ~QC_BIT(which);
    if (which == QC_OPTION_ACCUMULATORS && value) {
        spec->options &= ~QC_BIT(QC_OPTION_RELU);
        spec->output_zero_point = (qc_zero_point){0};
    }
    if (which == QC_OPTION_RELU && value) {
        spec->schemes &= ~(uint32_t)QC_SCHEME_CLAMP;
    }
    if (which == QC_OPTION_CONSTANT_B && value) {
        spec->input_b_layout = QC_LAYOUT_NCHW;
    } else if (which == QC_OPTION_CONSTANT_B) {
        suit_layout(&spec->input_b_layout, spec->kernel->input_layouts);
    }
    if (which == QC_OPTION_NO_BIAS && !value && spec->op->take_shape) {
        spec->op->take_shape(spec);
    }
    suit_layout(&spec->output_layout, spec->kernel->output_layouts);
    qc_spec_set_schemes(spec, spec->schemes);
    qc_spec_suit_schemes(spec);
    return true;
}

static const char *option_word(const qc_quantities *quantities, int which, int64_t value) {
    const char *word = options[which].words[value != 0];
    return word ? word : switch_word(quantities, which, value);
}

/* ---- Schemes ---- */

static const char *const scheme_names[QC_SCHEME_COUNT] = {"the option u8",
                                                          "the option u8in",
                                                          "the option u8out",
                                                          "the option sym",
                                                          "the option u8w",
                                                          "the option wzp",
                                                          "the option wzps",
                                                          "the option symw",
                                                          "the option onescale",
                                                          "the option i32bias",
                                                          "the option f32out",
                                                          "the option f16out",
                                                          "the clamp",
                                                          "broadcasting",
                                                          "the option i4w",
                                                          "the option u4w",
                                                          "the option hifirst",
                                                          "the grouping of weights",
                                                          "the option f16scales",
                                                          "the option offsets",
                                                          "the option batched",
                                                          "the option f32in",
                                                          "the option f16in",
                                                          "the option rowscales",
                                                          "the option blockscales",
                                                          "the option f16actscales",
                                                          "the option signedscales"};

static int64_t get_scheme(const qc_reading *reading, int which) {
    return (reading->stage->schemes & QC_BIT(which)) != 0;
}

static bool set_scheme(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    const uint32_t *group = qc_scheme_groups;
    while (!(*group & QC_BIT(which))) {
        group++;
    }
    qc_spec_set_schemes(spec, value ? (spec->schemes & ~*group) | QC_BIT(which)
                                    : spec->schemes & ~QC_BIT(which));
    qc_spec_suit_schemes(spec);
    return true;
}

static int64_t get_broadcast(const qc_reading *reading, int which) {
    return (reading->built->spec.broadcast_axes & QC_BIT(which)) != 0;
}

static bool set_broadcast(const qc_quantities *quantities, qc_spec *spec, int which,
                          int64_t value) {
    const uint32_t axes =
        value ? spec->broadcast_axes | QC_BIT(which) : spec->broadcast_axes & ~QC_BIT(which);
    set_scheme(quantities, spec, __builtin_ctz(QC_SCHEME_BROADCAST), axes != 0);
    spec->broadcast_axes = axes;
    return true;
}

/* ---- The rest of a name ---- */

enum { DATA, RECIPE, RESIZING };

static int64_t get_part(const qc_reading *reading, int which) {
    const qc_spec *spec = &reading->built->spec;
    const int64_t parts[] = {spec->data, spec->recipe, spec->from.given};
    return parts[which];
}

static bool set_part(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    if (which == DATA) {
        spec->data = (qc_data)value;
        return (spec->op->data | QC_BIT(QC_DATA_RANDOM)) & QC_BIT(value);
    }
    if (which == RECIPE) {
        spec->recipe = (qc_recipe)value;
    } else if (value != spec->from.given) {
        spec->from = (qc_resize){value != 0, {0, 0, 0, value ? 3 : 0}};
        spec->from.more[2] = value && spec->shape.rank > 1;
        spec->via = (qc_resize){0};
    }
    return true;
}

static const char *part_word(const qc_quantities *quantities, int which, int64_t value) {
    if (which == RESIZING) {
        return switch_word(quantities, which, value);
    }
    return which == DATA ? qc_data_name((qc_data)value) : qc_recipe_name((qc_recipe)value);
}

/* ---- The list ---- */

static void add(qc_quantities *quantities, qc_quantity like, const char *name, int which) {
    like.name = name;
    like.kind = QC_QUANTITY_CHOICE;
    like.which = which;
    qc_quantities_add(quantities, like);
}

static void add_switches(qc_quantities *quantities, uint32_t schemes) {
    const qc_quantity option = {
        .get = get_option, .set = set_option, .word = option_word, .usual_most = 1};
    for (uint32_t rest = quantities->op->options; rest != 0; rest &= rest - 1) {
        const int which = __builtin_ctz(rest);
        add(quantities, option,
            options[which].name ? options[which].name : qc_option_name((qc_option)which), which);
    }
    const qc_quantity scheme = {
        .get = get_scheme, .set = set_scheme, .word = switch_word, .usual_most = 1};
    for (uint32_t rest = schemes; rest != 0; rest &= rest - 1) {
        const int which = __builtin_ctz(rest);
        add(quantities, scheme, scheme_names[which] ? scheme_names[which] : qc_scheme_name(rest),
            which);
    }
    static const char *const axes[] = {"broadcasting along n", "broadcasting along c",
                                       "broadcasting along h", "broadcasting along w"};
    const qc_quantity axis = {
        .get = get_broadcast, .set = set_broadcast, .word = switch_word, .usual_most = 1};
    for (int which = 0; which < 4 && schemes & QC_SCHEME_BROADCAST; which++) {
        add(quantities, axis, axes[which], which);
    }
}

void qc_quantities_add_choices(qc_quantities *quantities) {
    const qc_case_op *op = quantities->op;
    uint32_t schemes = 0;
    uint32_t flags = 0;
    for (size_t i = 0; i < quantities->kernel_count; i++) {
        schemes |= qc_kernel_schemes(quantities->kernels[i]) & op->schemes;
        flags |= quantities->kernels[i]->flags;
    }
    /* Of two quantities that say the same, rules get the earlier. */
    qc_quantity kernel = {.get = get_kernel,
                          .set = set_kernel,
                          .word = kernel_word,
                          .usual_most = (int32_t)quantities->kernel_count - 1,
                          .names_code = true};
    add(quantities, kernel, "the form", FORM);
    kernel.names_code = false;
    add(quantities, kernel, "the kernel", KERNEL);
    add(quantities, kernel, "the family", FAMILY);
    const qc_quantity layout = {.get = get_layout,
                                .set = set_layout,
                                .word = layout_word,
                                .unit = QC_UNIT_LAYOUTS,
                                .usual_most = QC_LAYOUT_COUNT - 1};
    if (op->layout_count > 0) {
        add(quantities, layout, "the input layout", INPUT);
        add(quantities, layout, "the output layout", OUTPUT);
    }
    if (op->layout_count == 3) {
        add(quantities, layout, "the second operand's layout", INPUT_B);
    }
    add_switches(quantities, schemes);
    qc_quantity part = {.get = get_part, .set = set_part, .word = part_word, .usual_most = 1};
    if (flags & QC_KERNEL_RESIZES) {
        add(quantities, part, "resizing", RESIZING);
    }
    if (op->has_recipe) {
        qc_quantity recipe = part;
        recipe.least = recipe.plain = 1;
        recipe.usual_most = QC_RECIPE_COUNT - 1;
        add(quantities, recipe, "the recipe", RECIPE);
    }
    if (op->data != 0) {
        part.usual_most = QC_DATA_COUNT - 1;
        part.is_kind_of_data = true;
        add(quantities, part, "the data", DATA);
    }
}
