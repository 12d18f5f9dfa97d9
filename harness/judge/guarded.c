#include "harness/judge/guarded.h"

#include "ref/floats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Flips the top bit of every byte, which is as far as an int8 can be moved. */
#define POISON_BITS 0x80808080U
#define ALIGNMENT 256

bool qc_guarded_create(qc_guarded *guarded, qc_tensor *tensor, qc_random *garbage) {
    const size_t bytes = qc_guarded_bytes(tensor);
    *guarded =
        (qc_guarded){tensor, aligned_alloc(ALIGNMENT, qc_round_up(bytes, ALIGNMENT)), *garbage};
    *garbage = qc_random_after(*garbage, bytes / 8);
    tensor->data = guarded->block ? guarded->block + tensor->guard_bytes : NULL;
    return guarded->block != NULL;
}

void qc_guarded_fill_with_garbage(const qc_guarded *guarded) {
    qc_random garbage = guarded->garbage;
    qc_random_bytes(&garbage, guarded->block, qc_guarded_bytes(guarded->tensor));
}

/* A comparison of a buffer's bytes, in any order. Offsets count from the tensor's data. */
typedef struct byte_check {
    const qc_guarded *guarded;
    qc_damage damage;
    size_t word; /* the last of the garbage that was drawn, and its bits */
    uint64_t bits;
} byte_check;

static byte_check begin_check(const qc_guarded *guarded) {
    return (byte_check){.guarded = guarded, .word = SIZE_MAX};
}

static inline void expect(byte_check *check, int64_t offset, uint8_t wanted) {
    if (check->guarded->block[QC_GUARD_BYTES + offset] != wanted) {
        if (check->damage.bytes++ == 0 || offset < check->damage.first_offset) {
            check->damage.first_offset = offset;
        }
    }
}

static inline void expect_garbage(byte_check *check, int64_t offset, size_t bytes) {
    for (; bytes > 0; bytes--, offset++) {
        const size_t at = QC_GUARD_BYTES + offset;
        if (at / 8 != check->word) {
            check->word = at / 8;
            qc_random random = qc_random_after(check->guarded->garbage, check->word);
            check->bits = qc_random_bits(&random);
        }
        expect(check, offset, (uint8_t)(check->bits >> 8 * (at % 8)));
    }
}

static inline void expect_bytes(byte_check *check, size_t offset, const void *wanted,
                                size_t bytes) {
    for (size_t at = 0; at < bytes; at++) {
        expect(check, (int64_t)(offset + at), ((const uint8_t *)wanted)[at]);
    }
}

static void expect_row(byte_check *check, size_t first_slot, qc_row_steps steps, const void *row) {
    const qc_tensor *tensor = check->guarded->tensor;
    for (size_t w = 0; w < tensor->w; w++) {
        const size_t slot = first_slot + qc_row_offset(steps, w);
        if (qc_type_is_code(tensor->type)) {
            expect_bytes(check, slot, (const int8_t *)row + w, 1);
        } else if (tensor->type == QC_TYPE_F16) {
            const uint16_t half = qc_half_from_float(((const float *)row)[w]);
            expect_bytes(check, 2 * slot, &half, 2);
        } else {
            expect_bytes(check, 4 * slot, (const int32_t *)row + w, 4);
        }
    }
}

/* With `values`, the elements must equal them and the padding lanes hold their garbage. Without,
 * the padding lanes must be 0. */
static void expect_slots(byte_check *check, const char *values) {
    const qc_tensor *tensor = check->guarded->tensor;
    const qc_tensor padded = qc_layout_with_padding(tensor);
    const qc_row_steps steps = qc_layout_row_steps(tensor);
    const size_t size = qc_type_bytes(tensor->type);
    for (size_t n = 0; n < padded.n; n++) {
        for (size_t h = 0; h < padded.h; h++) {
            for (size_t c = 0; c < padded.c; c++) {
                const size_t first_slot = qc_layout_offset(tensor, n, c, h, 0);
                const bool logical = c < tensor->c && h < tensor->h;
                if (logical && values) {
                    const size_t first = ((n * tensor->c + c) * tensor->h + h) * tensor->w;
                    expect_row(check, first_slot, steps,
                               values + first * qc_value_bytes(tensor->type));
                }
                for (size_t w = logical ? tensor->w : 0; w < padded.w; w++) {
                    const size_t offset = (first_slot + qc_row_offset(steps, w)) * size;
                    if (values) {
                        expect_garbage(check, (int64_t)offset, size);
                    } else {
                        expect_bytes(check, offset, &(const uint32_t){0}, size);
                    }
                }
            }
        }
    }
}

qc_damage qc_guarded_check_before(const qc_guarded *guarded) {
    byte_check check = begin_check(guarded);
    expect_garbage(&check, -QC_GUARD_BYTES, QC_GUARD_BYTES);
    return check.damage;
}

qc_damage qc_guarded_check_after(const qc_guarded *guarded) {
    byte_check check = begin_check(guarded);
    expect_garbage(&check, (int64_t)guarded->tensor->bytes, QC_GUARD_BYTES);
    return check.damage;
}

qc_damage qc_guarded_check_unchanged(const qc_guarded *guarded, const void *values) {
    const qc_tensor *tensor = guarded->tensor;
    const size_t used = qc_layout_slots(tensor) * qc_type_bytes(tensor->type);
    byte_check check = begin_check(guarded);
    if (!qc_layout_is_values(tensor) || memcmp(tensor->data, values, used) != 0) {
        expect_slots(&check, values);
    }
    expect_garbage(&check, (int64_t)used, tensor->bytes - used);
    return check.damage;
}

qc_damage qc_guarded_check_zero_padding(const qc_guarded *guarded) {
    byte_check check = begin_check(guarded);
    expect_slots(&check, NULL);
    return check.damage;
}

void qc_guarded_free(qc_guarded *guarded) {
    free(guarded->block);
}

void qc_poison(const qc_tensor *tensor, const void *lowest, void *poison) {
    const size_t count = qc_tensor_elements(tensor);
    if (qc_type_is_float(tensor->type)) {
        for (size_t index = 0; index < count; index++) {
            ((float *)poison)[index] = NAN;
        }
        return;
    }
    const size_t bytes = qc_values_bytes(tensor);
    for (size_t at = 0; at < bytes; at++) {
        ((uint8_t *)poison)[at] = ((const uint8_t *)lowest)[at] ^ (uint8_t)POISON_BITS;
    }
}

bool qc_is_poison(qc_type type, double lowest, double actual) {
    if (qc_type_is_float(type)) {
        return isnan(actual);
    }
    const uint32_t difference = (uint32_t)(int32_t)lowest ^ (uint32_t)(int32_t)actual;
    return qc_type_is_code(type) ? (uint8_t)difference == (uint8_t)POISON_BITS
                                 : difference == POISON_BITS;
}
