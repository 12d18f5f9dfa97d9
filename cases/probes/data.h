/* The inputs of probes. Each filler draws the words of one item. */
#ifndef QC_CASES_PROBES_DATA_H
#define QC_CASES_PROBES_DATA_H

#include "cases/random.h"

typedef struct qc_probe_draw {
    qc_random *random;
    uint64_t salt; /* the same for all the items of a case */
    uint32_t item;
    uint32_t *words;
    uint32_t width;
} qc_probe_draw;

typedef void qc_probe_filler(const qc_probe_draw *draw);

qc_probe_filler qc_probe_fill_random;

/* 256 items hold every byte in every lane, and 65,536 every 16-bit value in both halves: as one
 * word; as four sign-extended words; and with all that is no normal fp16 value made one. */
qc_probe_filler qc_probe_fill_bytes, qc_probe_fill_lanes, qc_probe_fill_halves;

/* An accumulator near a limit, and pairs of words. The pairs of the even items go through all that
 * can be made of the bytes -128, -1, 0, 1 and 127; those of the odd items are random. */
qc_probe_filler qc_probe_fill_dots;
#define QC_PROBE_EDGE_PAIRS 390625

/* Integers of every length, many of them next to a power of two; the positive ones of those; and
 * three whose a * b + c is exact in fp32. */
qc_probe_filler qc_probe_fill_integers, qc_probe_fill_positives, qc_probe_fill_exact_products;

/* Normal floats: of very different sizes; within a factor of 2^7; on and next to ties; and within
 * fp16's normal range. */
qc_probe_filler qc_probe_fill_floats, qc_probe_fill_near_floats, qc_probe_fill_ties,
    qc_probe_fill_narrow_floats;

/* A count, which is 16 for half of the items and less for the others, and then random words. */
qc_probe_filler qc_probe_fill_tiles;

#endif
