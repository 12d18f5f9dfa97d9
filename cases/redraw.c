/* `takes` says only yes or no. So the search adds guesses at the backend's limits, the mildest
 * first, until the case is taken. It then takes back each guess that the case can do without. */
#include "cases/redraw.h"

#include "cases/constrain.h"
#include "cases/name.h"
#include "cases/op.h"
#include "cases/support.h"
#include "util/dictionary.h"
#include "util/memory.h"

#define MULTIPLES(multiple)                                                                        \
    {.input_channel_multiple = (multiple)}, {.output_channel_multiple = (multiple)},               \
        {.group_input_multiple = (multiple)}, {.group_output_multiple = (multiple)}, {             \
        .width_multiple = (multiple)                                                               \
    }

/* The lists of released suites depend on these, and on their order. */
static const qc_bounds guesses[] = {
    {.needs = QC_NEEDS_EQUAL_PADS},
    {.needs = QC_NEEDS_INPUT_ZERO_POINT},
    {.needs = QC_NEEDS_OUTPUT_ZERO_POINT},
    {.flags = QC_KERNEL_NO_CROPPING},
    {.needs = QC_NEEDS_NO_OUTPUT_PADDING}, /* changes only a deconv */
    MULTIPLES(4),
    {.needs = QC_NEEDS_NO_MULTIPLIER},
    {.one_layout = true},
    {.needs = QC_NEEDS_EQUAL_STRIDES},
    {.needs = QC_NEEDS_EQUAL_DILATIONS},
    {.needs = QC_NEEDS_SQUARE_WINDOW},
    {.flags = QC_KERNEL_NO_BATCH},
    MULTIPLES(8),
    MULTIPLES(16),
    MULTIPLES(32),
    {.needs = QC_NEEDS_WHOLE_GROUPS},
    {.most_size = 16384},
    {.most_size = 2048},
    {.most_size = 256},
    {.most_taps = 7},
    {.most_taps = 5},
    {.most_taps = 3},
    {.most_stride = 2},
    {.dropped_options = QC_BIT(QC_OPTION_NO_BIAS)},
    {.dropped_options = QC_BIT(QC_OPTION_RELU)},
    {.dropped_options = QC_BIT(QC_OPTION_ALPHA)},
    {.dropped_options = QC_BIT(QC_OPTION_F16)},
    {.plain = true},
    {.flags = QC_KERNEL_NO_DILATION},
    {.flags = QC_KERNEL_NO_STRIDE},
    {.flags = QC_KERNEL_NO_PADDING},
    {.flags = QC_KERNEL_NO_GROUPS},
    /* Last, since each rules out what one before it would give. */
    {.taps = 3},
    {.taps = 1},
    {.needs = QC_NEEDS_INPUT_ZERO_POINT | QC_NEEDS_OUTPUT_ZERO_POINT,
     .input_zero_point = INT8_MIN,
     .output_zero_point = INT8_MIN},
};

_Static_assert(QC_COUNT(guesses) <= 64, "a set of guesses is a mask");

typedef struct redraw_search {
    const qc_spec *drawn;
    qc_takes *takes;
    qc_bounds stated;
    qc_dictionary taken, refused; /* names; most guesses leave a case as it was */
    qc_spec found;
    bool is_runnable; /* the latest try */
} redraw_search;

static bool try_guesses(redraw_search *self, uint64_t chosen) {
    qc_bounds bounds = {0};
    for (size_t index = 0; index < QC_COUNT(guesses); index++) {
        if (chosen >> index & 1) {
            qc_bounds_add(&bounds, &guesses[index]);
        }
    }
    qc_bounds_add(&bounds, &self->stated);
    qc_spec spec = *self->drawn;
    qc_spec_constrain(&spec, &bounds);
    char name[QC_NAME_CAPACITY];
    qc_spec_print(&spec, name);
    const bool was_refused = qc_dictionary_find(&self->refused, name);
    self->is_runnable = was_refused || qc_spec_is_runnable(&spec);
    if (was_refused || !self->is_runnable) {
        return false;
    }
    const bool taken =
        qc_dictionary_find(&self->taken, name) || qc_spec_is_taken(&spec, self->takes);
    qc_dictionary_add(taken ? &self->taken : &self->refused, name);
    if (taken) {
        self->found = spec;
    }
    return taken;
}

static bool search_guesses(qc_spec *spec, qc_takes *takes) {
    redraw_search search = {.drawn = spec, .takes = takes, .stated = qc_bounds_stated(spec)};
    uint64_t chosen = 0;
    size_t count = 0;
    bool taken = try_guesses(&search, chosen);
    while (!taken && count < QC_COUNT(guesses)) {
        const uint64_t more = chosen | UINT64_C(1) << count++;
        taken = try_guesses(&search, more);
        chosen = search.is_runnable ? more : chosen;
    }
    while (taken && count-- > 0) {
        const uint64_t fewer = chosen & ~(UINT64_C(1) << count);
        chosen = fewer != chosen && try_guesses(&search, fewer) ? fewer : chosen;
    }
    if (taken) {
        *spec = search.found;
    }
    qc_dictionary_free(&search.taken);
    qc_dictionary_free(&search.refused);
    return taken;
}

static bool search_other_layouts(qc_spec *spec, qc_takes *takes) {
    for (qc_layout layout = 0; layout <= QC_LAYOUT_TEXELS; layout++) {
        qc_spec other = *spec;
        other.input_layout = layout;
        if (layout != spec->input_layout && spec->kernel->input_layouts & QC_BIT(layout) &&
            search_guesses(&other, takes)) {
            *spec = other;
            return true;
        }
    }
    return false;
}

bool qc_spec_redraw_with(qc_spec *spec, qc_takes *takes) {
    return qc_spec_tests_compiler(spec) || qc_spec_is_taken(spec, takes) ||
           search_guesses(spec, takes) ||
           (takes && spec->op->layout_count > 0 && search_other_layouts(spec, takes));
}

bool qc_catalogue_has_limits(const qc_catalogue *catalogue) {
    return catalogue->flags & QC_CATALOGUE_ASKED || qc_catalogue_states_limits(catalogue);
}

bool qc_spec_redraw(qc_spec *spec) {
    if (spec->catalogue->flags & QC_CATALOGUE_ASKED) {
        const qc_asked_catalogue *asked = (const qc_asked_catalogue *)spec->catalogue;
        return asked->redraw(asked->user, spec);
    }
    return !qc_catalogue_states_limits(spec->catalogue) || qc_spec_redraw_with(spec, NULL);
}

static bool zero_points_differ(qc_zero_point a, qc_zero_point b) {
    return a.given != b.given || a.value != b.value;
}

static bool pads_differ(const qc_axis *a, const qc_axis *b) {
    return a->pad != b->pad || qc_axis_window(a).pad_after != qc_axis_window(b).pad_after;
}

void qc_redrawn_traits(const qc_spec *drawn, const qc_spec *redrawn, qc_trait_sink *sink,
                       void *user) {
    const qc_spec *other = redrawn ? redrawn : drawn;
    const qc_shape *a = &drawn->shape;
    const qc_shape *b = &other->shape;
    const struct {
        const char *name;
        bool differs;
    } traits[] = {
        {"batch", a->batch != b->batch},
        {"channels",
         a->input_channels != b->input_channels || a->output_channels != b->output_channels},
        {"pixels", a->height.output != b->height.output || a->width.output != b->width.output},
        {"window", a->height.taps != b->height.taps || a->width.taps != b->width.taps},
        {"stride", a->height.stride != b->height.stride || a->width.stride != b->width.stride},
        {"dilation", a->height.gap != b->height.gap || a->width.gap != b->width.gap},
        {"pads", pads_differ(&a->height, &b->height) || pads_differ(&a->width, &b->width)},
        {"zero points",
         zero_points_differ(drawn->input_zero_point, other->input_zero_point) ||
             zero_points_differ(drawn->input_b_zero_point, other->input_b_zero_point) ||
             zero_points_differ(drawn->output_zero_point, other->output_zero_point)},
        {"layouts", drawn->input_layout != other->input_layout ||
                        drawn->input_b_layout != other->input_b_layout ||
                        drawn->output_layout != other->output_layout},
        {"options", drawn->options != other->options || drawn->schemes != other->schemes},
    };
    for (size_t index = 0; index < QC_COUNT(traits); index++) {
        if (!redrawn || traits[index].differs) {
            sink(user, traits[index].name);
        }
    }
}
