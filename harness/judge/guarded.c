#include "harness/judge/guarded.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Flips the top bit of every byte, which is as far as an int8 can be moved. */
#define POISON_BITS 0x80808080U
#define ALIGNMENT 256

bool qc_guarded_create(qc_guarded *guarded, qc_tensor *tensor, const void *values,
                       qc_random *garbage) {
    tensor->guard_bytes = QC_GUARD_BYTES;
    const size_t bytes = qc_guarded_bytes(tensor);
    *guarded = (qc_guarded){tensor, aligned_alloc(ALIGNMENT, qc_round_up(bytes, ALIGNMENT)),
                            malloc(bytes)};
    if (!guarded->block || !guarded->sent) {
        return false;
    }
    tensor->data = guarded->block + tensor->guard_bytes;
    qc_random_bytes(garbage, guarded->block, bytes);
    if (values) {
        qc_layout_pack(tensor, values, tensor->data);
    }
    memcpy(guarded->sent, guarded->block, bytes);
    return true;
}

void qc_guarded_restore(const qc_guarded *guarded) {
    memcpy(guarded->block, guarded->sent, qc_guarded_bytes(guarded->tensor));
}

static void note(qc_damage *damage, int64_t offset) {
    damage->first_offset = damage->bytes == 0 ? offset : damage->first_offset;
    damage->bytes++;
}

static qc_damage check(const qc_guarded *guarded, size_t start, size_t bytes) {
    qc_damage damage = {0};
    if (memcmp(guarded->block + start, guarded->sent + start, bytes) != 0) {
        for (size_t at = start; at < start + bytes; at++) {
            if (guarded->block[at] != guarded->sent[at]) {
                note(&damage, (int64_t)at - QC_GUARD_BYTES);
            }
        }
    }
    return damage;
}

qc_damage qc_guarded_check_before(const qc_guarded *guarded) {
    return check(guarded, 0, QC_GUARD_BYTES);
}

qc_damage qc_guarded_check_after(const qc_guarded *guarded) {
    return check(guarded, QC_GUARD_BYTES + guarded->tensor->bytes, QC_GUARD_BYTES);
}

qc_damage qc_guarded_check_unchanged(const qc_guarded *guarded) {
    return check(guarded, QC_GUARD_BYTES, guarded->tensor->bytes);
}

qc_damage qc_guarded_check_zero_padding(const qc_guarded *guarded, const void *values) {
    const qc_tensor *tensor = guarded->tensor;
    const size_t bytes = qc_layout_slots(tensor) * qc_type_bytes(tensor->type);
    const uint8_t *actual = tensor->data;
    qc_damage damage = {0};
    uint8_t *wanted = calloc(bytes, 1);
    if (!wanted) {
        abort();
    }
    qc_layout_pack(tensor, values, wanted);
    for (size_t at = 0; at < bytes; at++) {
        if (actual[at] != wanted[at]) {
            note(&damage, (int64_t)at);
        }
    }
    free(wanted);
    return damage;
}

void qc_guarded_free(qc_guarded *guarded) {
    free(guarded->block);
    free(guarded->sent);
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
    return type == QC_TYPE_I8 ? (uint8_t)difference == (uint8_t)POISON_BITS
                              : difference == POISON_BITS;
}
