/* qc_given_read: from a folder's case.json and arrays to its problem. */
#include "cases/cost.h"
#include "cases/given/bounds.h"
#include "cases/given/forms.h"
#include "cases/given/given.h"
#include "cases/given/matrix_keys.h"
#include "cases/matrix/matrix.h"
#include "cases/name.h"
#include "cases/schemes.h"
#include "ref/matrices.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* ---- Keys ---- */

static bool read_code(const qc_given_reader *self, const char *key, qc_type type, int32_t *code) {
    return qc_keys_integers(self->keys, key, qc_type_least(type), qc_type_most(type), 1, code);
}

static bool read_scale(const qc_given_reader *self, const char *key, const qc_tensor *tensor) {
    qc_tensor *writable = qc_case_writable(&self->given->whole, tensor);
    const bool read = qc_keys_real(self->keys, key, &writable->scale);
    writable->inverse_scale = writable->scale > 0 ? 1 / writable->scale : 0;
    return read;
}

static bool uses(const qc_given_reader *self, qc_op_use use) {
    return (qc_ref_op_of(self->spec.op->kernel_op)->uses & use) != 0;
}

static bool load_keys(qc_given_reader *self) {
    self->keys = qc_keys_load(self->folder, self->error);
    char *name = self->keys ? qc_duplicate(qc_keys_text(self->keys, "name")) : NULL;
    for (char *rest = name; rest;) {
        qc_strings_add(&self->name_parts, strsep(&rest, "."));
    }
    free(name);
    return self->keys != NULL;
}

/* A chain's dump shows one stage, and names that stage's op. */
static bool read_op(qc_given_reader *self) {
    QC_REFUSE_KEYS(self, "op must be one of");
    for (const qc_case_op *const *op = qc_case_ops; *op; op++) {
        if ((*op)->tests_compiler || qc_case_op_of((*op)->kernel_op) != *op) {
            continue;
        }
        if (qc_reader_key_is(self, "op", (*op)->name)) {
            self->given->kernel.op = (*op)->kernel_op;
            self->given->kernel.group_sizes = UINT32_MAX;
            self->spec = (qc_spec){.op = *op, .kernel = &self->given->kernel};
            return true;
        }
        qc_append(self->error->text, sizeof self->error->text, " %s", (*op)->name);
    }
    return false;
}

/* ---- The shape ---- */

static bool read_window(qc_given_reader *self, const qc_npy *weights) {
    qc_shape *shape = &self->spec.shape;
    int32_t taps[2] = {(int32_t)weights->sizes[2], (int32_t)weights->sizes[3]};
    int32_t stride[2];
    int32_t dilation[2];
    int32_t pads[4];
    int32_t added[2] = {0, 0};
    const bool transposed = qc_op_is_transposed(self->spec.op->kernel_op);
    if (!qc_keys_integers(self->keys, "groups", 1, QC_MAX_SIZE, 1, &shape->groups) ||
        ((qc_keys_have(self->keys, "window") || !self->spec.op->has_filters) &&
         !qc_keys_integers(self->keys, "window", 1, QC_MAX_SIZE, 2, taps)) ||
        !qc_keys_integers(self->keys, "stride", 1, QC_MAX_SIZE, 2, stride) ||
        !qc_keys_integers(self->keys, "dilation", 1, QC_MAX_SIZE, 2, dilation) ||
        !qc_keys_integers(self->keys, "padding", -QC_MAX_SIZE, QC_MAX_SIZE, 4, pads) ||
        (transposed && qc_keys_have(self->keys, "output_padding") &&
         !qc_keys_integers(self->keys, "output_padding", 0, QC_MAX_SIZE, 2, added))) {
        return false;
    }
    shape->rank = 4;
    shape->output_channels = (int32_t)weights->sizes[0];
    for (int i = 0; i < 2; i++) {
        qc_axis *axis = i == 0 ? &shape->height : &shape->width;
        *axis = (transposed ? qc_axis_make_transposed : qc_axis_make)(
            axis->input, taps[i], stride[i], dilation[i] - 1, pads[i], pads[2 + i] - added[i]);
        if (axis->output == 0) {
            return QC_REFUSE_KEYS(self, "%s",
                                  transposed
                                      ? "the padding leaves no output"
                                      : "the window does not fit input.npy with its padding");
        }
    }
    if (shape->input_channels % shape->groups == 0 && transposed &&
        weights->sizes[1] != (uint32_t)(shape->input_channels / shape->groups)) {
        return qc_error_set(
            self->error,
            "weights.npy: its second size is %u, and a group has %d input channels. "
            "A deconv's weights are OC, IC/G, KH, KW, as a conv's are",
            weights->sizes[1], shape->input_channels / shape->groups);
    }
    /* The notation's own checks then hold for it, as they do for a name. */
    char text[QC_SHAPE_CAPACITY];
    self->spec.op->print(&self->spec, text);
    return self->spec.op->parse(text, &self->spec, self->error) ||
           QC_REFUSE_KEYS(self, "it does not fit input.npy%s: %s",
                          self->spec.op->has_filters ? " and weights.npy" : "", self->error->text);
}

/* The dumped case's name tells an array of a wrong shape from one that was meant to have another.
 */
static bool check_named_sizes(qc_given_reader *self, qc_npy *input, const qc_npy *weights) {
    const char *const *parts = self->name_parts.items;
    qc_spec named = self->spec;
    if (self->name_parts.count < 4 || strcmp(parts[0], named.op->name) != 0) {
        return true;
    }
    if (!named.op->parse(parts[3], &named, self->error)) {
        return QC_REFUSE_KEYS(self, "name: %s", self->error->text);
    }
    (void)snprintf(self->given->dumped_as, QC_NAME_CAPACITY, "%s.%s.%s.", parts[0], parts[1],
                   parts[2]);
    const qc_shape *shape = &named.shape;
    const uint32_t of_images[2][4] = {
        {shape->batch, shape->input_channels, shape->height.input, shape->width.input},
        {shape->output_channels, shape->input_channels / shape->groups, shape->height.taps,
         shape->width.taps}};
    /* The other sizes of a linear's weights depend on its schemes, and are checked later. */
    const uint32_t of_matrices[2][4] = {
        {shape->batch, 1, shape->width.input, shape->input_channels},
        {weights->sizes[0], weights->sizes[1], shape->output_channels, weights->sizes[3]}};
    const uint32_t(*sizes)[4] = qc_spec_is_linear(&named) ? of_matrices : of_images;
    for (int i = 0; i < 1 + named.op->has_filters; i++) {
        const qc_npy *array = i == 0 ? input : weights;
        if (memcmp(array->sizes, sizes[i], sizeof array->sizes) != 0) {
            return qc_error_set(self->error,
                                "%s.npy: its shape is (%s), and the dumped case has (%s). To run "
                                "another shape, remove \"name\" from " QC_GIVEN_FILE,
                                i == 0 ? "input" : "weights",
                                qc_npy_spell(array->sizes, array->rank).text,
                                qc_npy_spell(sizes[i], 4).text);
        }
    }
    input->rank = shape->rank;
    return true;
}

static bool read_shape(qc_given_reader *self) {
    qc_npy input = {0};
    qc_npy weights = {0};
    qc_npy second = {0};
    if (!qc_reader_header(self, "input", &input) ||
        (self->spec.op->has_filters && !qc_reader_header(self, "weights", &weights)) ||
        (uses(self, QC_USES_SECOND_OPERAND) && !qc_reader_header(self, "input_b", &second)) ||
        !check_named_sizes(self, &input, &weights)) {
        return false;
    }
    if (qc_spec_is_linear(&self->spec)) {
        self->spec.shape =
            qc_matrix_shape((int32_t)(input.sizes[0] * input.sizes[1]), (int32_t)input.sizes[2],
                            (int32_t)weights.sizes[2], (int32_t)input.sizes[3]);
        const bool batched = weights.sizes[0] * weights.sizes[1] > 1 ||
                             qc_reader_name_has(self, qc_scheme_name(QC_SCHEME_BATCHED_WEIGHTS));
        self->spec.schemes |= batched ? QC_SCHEME_BATCHED_WEIGHTS : 0;
        return true;
    }
    self->spec.shape = qc_shape_plain((int32_t)input.sizes[0], (int32_t)input.sizes[1],
                                      (int32_t)input.sizes[2], (int32_t)input.sizes[3]);
    self->spec.shape.rank = input.rank > 0 ? (int32_t)input.rank : 1;
    for (int axis = 0; uses(self, QC_USES_SECOND_OPERAND) && axis < 4; axis++) {
        if (second.sizes[axis] == 1 && input.sizes[axis] > 1) {
            self->spec.schemes |= QC_SCHEME_BROADCAST;
            self->spec.broadcast_axes |= QC_BIT(axis);
        }
    }
    return !uses(self, QC_USES_WINDOW) || read_window(self, &weights);
}

/* ---- Options and schemes ---- */

static uint32_t type_schemes(const qc_given_reader *self) {
    const bool input = qc_reader_has_type(self, "input_type", QC_TYPE_U8);
    const bool output = qc_reader_has_type(self, "output_type", QC_TYPE_U8);
    if (input && qc_reader_has_type(self, "output_type", QC_TYPE_I8)) {
        return QC_SCHEME_UINT8_INPUT;
    }
    if (output && qc_reader_has_type(self, "input_type", QC_TYPE_I8)) {
        return QC_SCHEME_UINT8_OUTPUT;
    }
    /* Beside an output that has no codes, two schemes say the same. */
    if (input && !output && qc_reader_name_has(self, qc_scheme_name(QC_SCHEME_UINT8_INPUT))) {
        return QC_SCHEME_UINT8_INPUT;
    }
    return input || output ? QC_SCHEME_UINT8 : 0;
}

static void read_schemes(qc_given_reader *self) {
    const bool per_channel =
        qc_reader_expects(self, "weight_zero_points.npy", QC_SCHEME_CHANNEL_ZERO_POINTS);
    const bool unsigned_weights = qc_reader_has_type(self, "weight_type", QC_TYPE_U8);
    const int32_t middle = qc_plain_weight_zero_point(
        self->spec.schemes | (unsigned_weights ? QC_SCHEME_UINT8_WEIGHTS : 0));
    const bool off_middle = qc_keys_have(self->keys, "weight_zero_point") &&
                            (qc_keys_number(self->keys, "weight_zero_point") != middle ||
                             qc_reader_name_has(self, qc_scheme_name(QC_SCHEME_WEIGHT_ZERO_POINT)));
    const struct {
        bool present;
        qc_scheme scheme;
    } found[] = {
        {unsigned_weights, QC_SCHEME_UINT8_WEIGHTS},
        {per_channel, QC_SCHEME_CHANNEL_ZERO_POINTS},
        {off_middle, QC_SCHEME_WEIGHT_ZERO_POINT},
        {qc_reader_has_type(self, "bias_type", QC_TYPE_I32), QC_SCHEME_INT32_BIAS},
        {qc_reader_has_type(self, "output_type", QC_TYPE_F32), QC_SCHEME_F32_OUTPUT},
        {qc_reader_has_type(self, "output_type", QC_TYPE_F16), QC_SCHEME_F16_OUTPUT},
        {qc_keys_have(self->keys, "output_min") || qc_keys_have(self->keys, "output_max"),
         QC_SCHEME_CLAMP},
    };
    self->spec.schemes |= type_schemes(self);
    for (size_t i = 0; i < QC_COUNT(found); i++) {
        self->spec.schemes |= found[i].present ? found[i].scheme : 0;
    }
    self->spec.schemes &= self->spec.op->schemes;
    for (uint32_t rest = QC_GIVEN_PROPERTIES; rest != 0; rest &= rest - 1) {
        self->given->named_properties |=
            qc_reader_name_has(self, qc_scheme_name(rest)) ? rest & -rest : 0;
    }
}

/* A linear has schemes in its place, and a dynquant's dump may show fp16 scales as its output. */
static bool has_half_option(const qc_given_reader *self) {
    const bool has_rows = qc_ref_op_of(self->spec.op->kernel_op)->has_rows;
    return (qc_reader_has_type(self, "input_type", QC_TYPE_F16) &&
            !qc_spec_is_linear(&self->spec)) ||
           (qc_reader_has_type(self, "output_type", QC_TYPE_F16) && !has_rows);
}

static bool read_options(qc_given_reader *self) {
    const bool relu = qc_reader_key_is(self, "activation", "relu");
    if (qc_keys_have(self->keys, "activation") && !qc_reader_key_is(self, "activation", "none") &&
        !(relu && self->spec.op->options & QC_BIT(QC_OPTION_RELU))) {
        return QC_REFUSE_KEYS(self, "activation must be \"none\"%s",
                              self->spec.op->options & QC_BIT(QC_OPTION_RELU) ? " or \"relu\""
                                                                              : "");
    }
    if (relu &&
        (qc_keys_have(self->keys, "output_min") || qc_keys_have(self->keys, "output_max"))) {
        return QC_REFUSE_KEYS(self,
                              "beside output_min and output_max, activation must be \"none\"");
    }
    const bool may_lack_bias =
        self->name_parts.count == 0 || qc_reader_name_has(self, qc_option_name(QC_OPTION_NO_BIAS));
    bool present[QC_OPTION_COUNT] = {
        [QC_OPTION_F16] = has_half_option(self),
        [QC_OPTION_ACCUMULATORS] = qc_reader_has_type(self, "output_type", QC_TYPE_I32),
        [QC_OPTION_ALPHA] =
            qc_keys_have(self->keys, "alpha") && qc_keys_number(self->keys, "alpha") != 1,
        [QC_OPTION_NO_BIAS] = may_lack_bias && !qc_file_exists(self->folder, "bias.npy"),
        [QC_OPTION_RELU] = relu};
    /* Only the name tells of these. */
    static const qc_option named[] = {QC_OPTION_WINDOW_ORDER, QC_OPTION_PADDED_TAPS,
                                      QC_OPTION_CONSTANT_B, QC_OPTION_REPEAT};
    for (size_t i = 0; i < QC_COUNT(named); i++) {
        present[named[i]] = qc_reader_name_has(self, qc_option_name(named[i]));
    }
    for (qc_option option = 0; option < QC_OPTION_COUNT; option++) {
        self->spec.options |= present[option] ? QC_BIT(option) & self->spec.op->options : 0;
    }
    return true;
}

static bool build(qc_given_reader *self) {
    qc_spec *spec = &self->spec;
    if ((spec->op->normalize && !spec->op->normalize(spec, self->error)) ||
        !qc_schemes_normalize(spec, self->error) || !qc_spec_within_limits(spec, self->error)) {
        return QC_REFUSE_KEYS(self, "%s", self->error->text);
    }
    qc_case_build(&self->given->whole, spec);
    const qc_stage *stage = &self->given->whole.stages[self->given->whole.stage_count - 1];
    /* A dynquant's dump has the type of the output that it shows, and code_type beside it. */
    const bool may_show_other = stage->output_scales && qc_keys_have(self->keys, "code_type");
    const struct {
        const char *key;
        const qc_tensor *tensor;
    } typed[] = {{"input_type", stage->input},
                 {"output_type", may_show_other ? NULL : stage->output},
                 {"weight_type", stage->schemes & QC_4BIT_WEIGHTS ? NULL : stage->weights},
                 {"bias_type", stage->bias}};
    for (size_t i = 0; i < QC_COUNT(typed); i++) {
        const qc_tensor *tensor = typed[i].tensor;
        if (tensor && qc_keys_have(self->keys, typed[i].key) &&
            !qc_reader_has_type(self, typed[i].key, tensor->type)) {
            return QC_REFUSE_KEYS(self, "%s has no such %s beside the other types; \"%s\" would do",
                                  spec->op->name, typed[i].key, qc_type_name(tensor->type));
        }
    }
    return true;
}

/* ---- Values ---- */

static bool read_zero_point(qc_given_reader *self, const char *key, const qc_tensor *tensor,
                            qc_zero_point *in_name) {
    int32_t *zero_point = &qc_case_writable(&self->given->whole, tensor)->zero_point;
    const bool read = read_code(self, key, tensor->type, zero_point);
    *in_name = (qc_zero_point){true, *zero_point};
    return read;
}

static bool read_output_parameters(qc_given_reader *self, qc_stage *stage) {
    const qc_tensor *output = stage->output;
    if (!read_scale(self, "output_scale", output) ||
        !read_zero_point(self, "output_zero_point", output,
                         &self->given->whole.spec.output_zero_point)) {
        return false;
    }
    self->given->stale_inverse =
        qc_keys_have(self->keys, "output_inv_scale") &&
        (float)qc_keys_number(self->keys, "output_inv_scale") != output->inverse_scale;
    if (stage->relu) {
        stage->output_min = output->zero_point;
    }
    return !(stage->schemes & QC_SCHEME_CLAMP) ||
           (read_code(self, "output_min", output->type, &stage->output_min) &&
            qc_keys_integers(self->keys, "output_max", stage->output_min, stage->output_max, 1,
                             &stage->output_max));
}

static bool read_parameters(qc_given_reader *self) {
    qc_stage *stage = self->given->whole.stages;
    qc_spec *spec = &self->given->whole.spec;
    if (stage->weights && qc_type_is_code(stage->weights->type)) {
        int32_t *zero_point = &qc_case_writable(&self->given->whole, stage->weights)->zero_point;
        const int32_t least = qc_weight_least(stage->schemes);
        *zero_point = qc_plain_weight_zero_point(stage->schemes);
        if (qc_keys_have(self->keys, "weight_zero_point") &&
            !qc_keys_integers(self->keys, "weight_zero_point", least,
                              least + qc_weight_levels(stage->schemes) - 1, 1, zero_point)) {
            return false;
        }
    }
    return (!qc_stage_uses(stage, QC_USES_INPUT_SCALE) ||
            read_scale(self, "input_scale", stage->input)) &&
           (!qc_stage_uses(stage, QC_USES_INPUT_ZERO_POINT) ||
            read_zero_point(self, "input_zero_point", stage->input, &spec->input_zero_point)) &&
           (!stage->input_b || (read_scale(self, "input_b_scale", stage->input_b) &&
                                read_zero_point(self, "input_b_zero_point", stage->input_b,
                                                &spec->input_b_zero_point) &&
                                (!qc_keys_have(self->keys, "alpha") ||
                                 qc_keys_real(self->keys, "alpha", &stage->alpha)))) &&
           (!qc_stage_quantizes(stage) || read_output_parameters(self, stage));
}

/* The zero points of an int8 input's rows may be left out, as a symmetric range has none. */
static bool read_tensor(const qc_given_reader *self, const qc_tensor *tensor) {
    qc_case *whole = &self->given->whole;
    if (tensor == whole->stages->input_zero_points && whole->stages->input->type == QC_TYPE_I8 &&
        !qc_file_exists(self->folder, "input_zero_points.npy") &&
        (self->name_parts.count == 0 || self->given->named_properties & QC_SCHEME_SYMMETRIC)) {
        whole->values[tensor->index] = qc_allocate(qc_values_bytes(tensor), 1);
        return true;
    }
    return qc_reader_tensor(self, tensor);
}

static bool read_folder(qc_given_reader *self) {
    if (!load_keys(self) || !read_op(self) || !read_shape(self) || !read_options(self) ||
        !qc_matrix_keys_read(self)) {
        return false;
    }
    read_schemes(self);
    const qc_case *whole = &self->given->whole;
    bool good = build(self) && read_parameters(self);
    for (uint32_t index = 0; good && index < whole->tensor_count; index++) {
        const qc_tensor *tensor = &whole->tensors[index];
        good = !qc_tensor_is_read_only(tensor) || read_tensor(self, tensor);
    }
    return good && qc_given_within_bounds(whole, self->error);
}

bool qc_given_read(const char *folder, qc_given *given, qc_error *error) {
    memset(given, 0, sizeof *given);
    qc_given_reader self = {.folder = folder, .given = given, .error = error};
    const bool read = read_folder(&self);
    qc_keys_free(self.keys);
    qc_strings_free(&self.name_parts);
    if (read) {
        qc_given_examine(given);
    }
    return read || qc_error_set(error, "%s/%s", folder, error->text);
}

void qc_given_free(qc_given *given) {
    for (uint32_t index = 0; index < given->whole.tensor_count; index++) {
        free(given->whole.values[index]);
    }
}
