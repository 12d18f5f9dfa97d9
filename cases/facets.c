#include "cases/facets.h"

#include "cases/kernel.h"
#include "cases/resize.h"
#include "cases/scheme_text.h"
#include "ref/layout.h"
#include "util/text.h"

#include <inttypes.h>

void qc_facet_text(qc_facets facets, const char *key, const char *value) {
    if (value) {
        facets.sink(facets.user, key, value);
    }
}

void qc_facet_number(qc_facets facets, const char *key, int64_t value) {
    char text[24];
    (void)snprintf(text, sizeof text, "%" PRId64, value);
    qc_facet_text(facets, key, text);
}

void qc_facet_flag(qc_facets facets, const char *key, bool value) {
    qc_facet_text(facets, key, value ? "yes" : "no");
}

void qc_facet_depth(qc_facets facets, int64_t depth) {
    const char *deep = depth > 16384 ? "over 16384" : "513 to 16384";
    qc_facet_text(facets, "depth", depth <= 512 ? "up to 512" : deep);
}

static void zero_point_facet(qc_facets facets, const char *key, qc_zero_point zero_point) {
    if (zero_point.given) {
        qc_facet_number(facets, key, zero_point.value);
    } else {
        qc_facet_text(facets, key, "drawn");
    }
}

static const char *state_of(const qc_spec *spec) {
    for (qc_option option = QC_OPTION_REUSE; option <= QC_OPTION_REPEAT; option++) {
        if (qc_spec_has(spec, option)) {
            return qc_option_name(option);
        }
    }
    return NULL;
}

void qc_spec_facets(const qc_spec *spec, qc_facet_sink *sink, void *user) {
    const qc_facets facets = {sink, user};
    const qc_case_op *op = spec->op;
    qc_facet_text(facets, "op", op->name);
    qc_facet_text(facets, "kernel", spec->kernel->name);
    qc_facet_text(facets, "family", qc_kernel_family(spec->kernel));
    qc_facet_text(facets, "form", spec->kernel->form);
    if (op->layout_count > 0) {
        qc_facet_text(facets, "input_layout", qc_layout_name(spec->input_layout));
        qc_facet_text(facets, "output_layout", qc_layout_name(spec->output_layout));
    }
    if (op->layout_count == 3) {
        qc_facet_text(facets, "input_b_layout", qc_layout_name(spec->input_b_layout));
    }
    if (op->data != 0) {
        qc_facet_text(facets, "data", spec->given.named ? "given" : qc_data_name(spec->data));
    }
    if (op->has_input_zero_point) {
        zero_point_facet(facets, "input_zero_point", spec->input_zero_point);
    }
    if (op->has_output_zero_point) {
        zero_point_facet(facets, "output_zero_point", spec->output_zero_point);
    }
    qc_facet_text(facets, "state", state_of(spec));
    if (spec->kernel->flags & QC_KERNEL_RESIZES) {
        static const char *const times[] = {"never", "once", "twice"};
        qc_facet_text(facets, "resized", times[spec->from.given + spec->via.given]);
    }
    op->facets(spec, facets);
    qc_schemes_facets(spec, facets);
}

void qc_spec_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    static const char *const options[QC_OPTION_COUNT] = {
        [QC_OPTION_F16] = "The floats are fp16.",
        [QC_OPTION_WINDOW_ORDER] = "The window is innermost in K.",
        [QC_OPTION_PADDED_TAPS] = "Each tap's channels are padded to four.",
        [QC_OPTION_ACCUMULATORS] = "It returns the int32 accumulators.",
        [QC_OPTION_CONSTANT_B] = "The second operand is a prepacked constant.",
        [QC_OPTION_ALPHA] = "The second operand is multiplied by alpha.",
        [QC_OPTION_NO_BIAS] = "There is no bias.",
        [QC_OPTION_WHOLE_BIAS] = "The bias is a whole multiple of the scales' product.",
        [QC_OPTION_RELU] = "ReLU follows.",
        [QC_OPTION_DYNAMIC] = "A dynquant stage quantizes the input first.",
        [QC_OPTION_REUSE] = "Later stages reuse the buffers of earlier ones.",
        [QC_OPTION_ALIAS] = "Later buffers are bound to the memory of earlier ones.",
        [QC_OPTION_SUBMITS] = "Each stage has a submit of its own.",
        [QC_OPTION_REPEAT] = "It runs several times, and must give the same bytes.",
    };
    static const char *const data[QC_DATA_COUNT] = {
        [QC_DATA_EXACT] = "No float step has to round, so every output has one answer.",
        [QC_DATA_CLOSE] = "Some results lie very near a tie.",
        [QC_DATA_RUNS] = "The data holds runs of the least and the greatest value.",
        [QC_DATA_PEAK] = "The products are large and of one sign.",
        [QC_DATA_CANCEL] = "Two large terms nearly cancel.",
        [QC_DATA_SATURATE] = "Many results lie far past both ends of the output's type.",
        [QC_DATA_TINY] = "The data holds denormals.",
        [QC_DATA_HALVES] =
            "Many results are ties of a short shift, or round differently in two steps.",
        [QC_DATA_THRESHOLD] = "Each channel's sums are large, and lie on both sides of one tie.",
        [QC_DATA_BOUNDS] = "Many results lie at or past the output's bounds.",
        [QC_DATA_EXTREME] = "Some scales lie at an end of their range.",
        [QC_DATA_BESIDE] = "The scales lie just beside powers of two.",
        [QC_DATA_INFINITE] = "Some inputs are infinite.",
        [QC_DATA_ROWS] = "Some rows are zeros, have one sign, or have one outlier.",
    };
    description[0] = '\0';
    spec->op->describe(spec, description);
    qc_resize_describe(spec, description);
    qc_schemes_describe(spec, description);
    for (qc_option option = 0; option < QC_OPTION_COUNT; option++) {
        if (qc_spec_has(spec, option)) {
            qc_append(description, QC_DESCRIPTION_CAPACITY, " %s", options[option]);
        }
    }
    if (spec->given.named) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " Its values come from --data.");
    }
    if (data[spec->data]) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " %s", data[spec->data]);
    }
}
