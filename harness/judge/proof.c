#include "harness/judge/proof.h"

#include "cases/values.h"

#include <math.h>
#include <string.h>

#define MOST_SATURATED 0.5
#define MOST_CONSTANT 0.75
#define MOST_TWO_ANSWERS 0.1
/* Shares of fewer elements say nothing of the data. */
#define LEAST_ELEMENTS 32

static qc_proof measure_codes(const qc_stage *stage, qc_range range, size_t count) {
    const int8_t *lowest = range.lowest;
    const int8_t *highest = range.highest;
    size_t by_code[256] = {0};
    size_t two_answers = 0;
    for (size_t index = 0; index < count; index++) {
        by_code[(uint8_t)lowest[index]]++;
        two_answers += lowest[index] != highest[index];
    }
    size_t most = 0;
    for (int code = 0; code < 256; code++) {
        most = by_code[code] > most ? by_code[code] : most;
    }
    size_t saturated = 0;
    if (qc_stage_quantizes(stage)) {
        const qc_interval bounds = qc_stage_bounds(stage);
        saturated = by_code[(uint8_t)(int32_t)bounds.low] +
                    (bounds.high > bounds.low ? by_code[(uint8_t)(int32_t)bounds.high] : 0);
    }
    return (qc_proof){.saturated = (double)saturated / (double)count,
                      .constant = (double)most / (double)count,
                      .two_answers = (double)two_answers / (double)count};
}

/* A majority vote: it finds any word that fills more than half, which is all that weakness needs.
 */
static qc_proof measure_words(const void *words, size_t count) {
    const char *word = words;
    const char *leader = word;
    size_t lead = 0;
    for (size_t index = 0; index < count; index++) {
        leader = lead == 0 ? word + 4 * index : leader;
        lead = memcmp(leader, word + 4 * index, 4) == 0 ? lead + 1 : lead - 1;
    }
    size_t same = 0;
    for (size_t index = 0; index < count; index++) {
        same += memcmp(leader, word + 4 * index, 4) == 0;
    }
    return (qc_proof){.constant = (double)same / (double)count};
}

qc_proof qc_proof_measure(const qc_case *built) {
    qc_proof proof = {0};
    for (uint32_t index = 0; index < built->stage_count; index++) {
        const qc_stage *stage = &built->stages[index];
        const size_t count = qc_tensor_elements(stage->output);
        const qc_proof shares = qc_type_is_code(stage->output->type)
                                    ? measure_codes(stage, built->ranges[index], count)
                                    : measure_words(built->ranges[index].lowest, count);
        proof.saturated = fmax(proof.saturated, shares.saturated);
        proof.constant = fmax(proof.constant, shares.constant);
        proof.two_answers = fmax(proof.two_answers, shares.two_answers);
        proof.weak |= count >= LEAST_ELEMENTS &&
                      (shares.saturated > MOST_SATURATED || shares.constant > MOST_CONSTANT ||
                       shares.two_answers > MOST_TWO_ANSWERS);
    }
    proof.weak &= !qc_case_is_skewed_on_purpose(built);
    return proof;
}
