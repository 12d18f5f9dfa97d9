#include "cases/given/matrix_keys.h"

#include "cases/schemes.h"
#include "ref/matrices.h"
#include "util/text.h"

/* A key's texts, each with the scheme that it stands for. */
typedef struct scheme_key {
    const char *key;
    qc_scheme of_op; /* it is read for the ops that have this scheme */
    struct {
        const char *text;
        uint32_t scheme;
    } choices[5];
} scheme_key;

static const scheme_key weight_keys[] = {
    {"weight_type",
     QC_SCHEME_INT4_WEIGHTS,
     {{"i4", QC_SCHEME_INT4_WEIGHTS},
      {"u4", QC_SCHEME_UINT4_WEIGHTS},
      {"i8", 0},
      {"u8", QC_SCHEME_UINT8_WEIGHTS}}},
    {"nibble_order",
     QC_SCHEME_HIGH_NIBBLE_FIRST,
     {{"low first", 0}, {"high first", QC_SCHEME_HIGH_NIBBLE_FIRST}}},
    {"weight_scale_type", QC_SCHEME_F16_SCALES, {{"f32", 0}, {"f16", QC_SCHEME_F16_SCALES}}},
    {"input_type",
     QC_SCHEME_F32_INPUT,
     {{"i8", 0}, {"u8", 0}, {"f32", QC_SCHEME_F32_INPUT}, {"f16", QC_SCHEME_F16_INPUT}}},
    {0}};

static const scheme_key activation_keys[] = {
    {"activation_scale_type",
     QC_SCHEME_F16_ACTIVATION_SCALES,
     {{"f32", 0}, {"f16", QC_SCHEME_F16_ACTIVATION_SCALES}}},
    {0}};

static const scheme_key dynquant_keys[] = {
    {"range", QC_SCHEME_SYMMETRIC, {{"asymmetric", 0}, {"symmetric", QC_SCHEME_SYMMETRIC}}},
    {"code_type", QC_SCHEME_UINT8, {{"i8", 0}, {"u8", QC_SCHEME_UINT8}}},
    {0}};

static bool read_choice(qc_given_reader *self, const scheme_key *key) {
    QC_REFUSE_KEYS(self, "%s must be one of", key->key);
    for (size_t index = 0; key->choices[index].text; index++) {
        if (qc_reader_key_is(self, key->key, key->choices[index].text)) {
            self->spec.schemes |= key->choices[index].scheme;
            return true;
        }
        qc_append(self->error->text, sizeof self->error->text, " \"%s\"", key->choices[index].text);
    }
    return false;
}

static bool read_choices(qc_given_reader *self, const scheme_key *key) {
    for (; key->key; key++) {
        if (self->spec.op->schemes & key->of_op && qc_keys_have(self->keys, key->key) &&
            !read_choice(self, key)) {
            return false;
        }
    }
    return true;
}

/* How the activations' scales are given. */
static bool read_blocks(qc_given_reader *self) {
    if (!read_choices(self, activation_keys)) {
        return false;
    }
    if (!qc_keys_have(self->keys, "block_size")) {
        return true;
    }
    self->spec.schemes |= QC_SCHEME_BLOCK_SCALES;
    return qc_keys_number(self->keys, "block_size") == QC_BLOCK_SIZE ||
           QC_REFUSE_KEYS(self, "block_size must be %d, or be left out for whole rows",
                          QC_BLOCK_SIZE);
}

static bool read_group_size(qc_given_reader *self) {
    if (!qc_keys_have(self->keys, "group_size")) {
        return true;
    }
    int32_t *size = &self->spec.group_size;
    self->spec.schemes |= QC_SCHEME_WEIGHT_GROUPS;
    return (qc_keys_integers(self->keys, "group_size", QC_GROUP_STEP, QC_GREATEST_GROUP, 1, size) &&
            *size % QC_GROUP_STEP == 0) ||
           QC_REFUSE_KEYS(self, "group_size must be a multiple of %d up to %d", QC_GROUP_STEP,
                          QC_GREATEST_GROUP);
}

static bool read_linear(qc_given_reader *self) {
    uint32_t *schemes = &self->spec.schemes;
    if (!read_choices(self, weight_keys) || !read_group_size(self) || !read_blocks(self)) {
        return false;
    }
    if (!(*schemes & QC_SCHEME_BLOCK_SCALES) &&
        qc_reader_expects(self, "input_scales.npy", QC_SCHEME_ROW_SCALES)) {
        *schemes |= QC_SCHEME_ROW_SCALES;
    }
    if (qc_reader_expects(self, "weight_offsets.npy", QC_SCHEME_WEIGHT_OFFSETS)) {
        *schemes |= QC_SCHEME_WEIGHT_OFFSETS;
    }
    if (!(*schemes & QC_FLOAT_SUMS) || qc_reader_has_type(self, "output_type", QC_TYPE_F16)) {
        return true;
    }
    *schemes |= QC_SCHEME_F32_OUTPUT;
    return !qc_keys_have(self->keys, "output_type") ||
           qc_reader_has_type(self, "output_type", QC_TYPE_F32) ||
           QC_REFUSE_KEYS(self, "this linear sums in floats, so output_type must be f32 or f16");
}

bool qc_matrix_keys_read(qc_given_reader *self) {
    switch (self->spec.op->kernel_op) {
    case QC_OP_LINEAR:
        return read_linear(self);
    case QC_OP_DYNQUANT:
        return read_choices(self, dynquant_keys) && read_blocks(self);
    case QC_OP_PACK4:
        return read_choices(self, weight_keys) &&
               (self->spec.schemes & QC_4BIT_WEIGHTS ||
                QC_REFUSE_KEYS(self, "pack4 needs a weight_type of \"i4\" or \"u4\""));
    default:
        return true;
    }
}
