#include "ref/probes/problem.h"

#include "ref/floats.h"

void qc_probe_expect_between(const qc_probe_item *item, size_t result, uint32_t low,
                             uint32_t high) {
    ((uint32_t *)item->lowest)[result] = low;
    ((uint32_t *)item->highest)[result] = high;
}

void qc_probe_expect(const qc_probe_item *item, size_t result, uint32_t word) {
    qc_probe_expect_between(item, result, word, word);
}

void qc_probe_expect_float(const qc_probe_item *item, size_t result, double exact) {
    ((float *)item->lowest)[result] = qc_float_below(exact, QC_TYPE_F32);
    ((float *)item->highest)[result] = qc_float_above(exact, QC_TYPE_F32);
}

int64_t qc_probe_field(uint32_t word, unsigned first_bit, unsigned bits, bool is_signed) {
    const int64_t span = INT64_C(1) << bits;
    const int64_t value = (word >> first_bit) & (span - 1);
    return is_signed && value >= span / 2 ? value - span : value;
}
