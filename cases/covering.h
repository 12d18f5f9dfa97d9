/* Covering arrays: few cases that together hold every pair, or every triple, of levels. */
#ifndef QC_CASES_COVERING_H
#define QC_CASES_COVERING_H

#include "cases/random.h"
#include "cases/spec.h"

#define QC_MAX_FACTORS 16
#define QC_MAX_LEVELS 64 /* of all factors together */

/* One level of each factor. Level 0 is the ordinary one, and is preferred where any would do. */
typedef struct qc_levels {
    uint8_t of[QC_MAX_FACTORS];
} qc_levels;

typedef struct qc_covering {
    uint32_t factor_count;
    uint8_t level_counts[QC_MAX_FACTORS];
    uint32_t attempts; /* the draws after which a combination is taken as infeasible */
    /* Tries once to draw a case with these levels, and sets them to those that it has. False if it
     * found none that the kernel takes. */
    bool (*draw)(void *user, qc_levels *levels, qc_random *random, qc_spec *spec);
    /* A case of the array. Those of strength 2 come first, and cover the pairs. */
    void (*keep)(void *user, uint32_t strength, const qc_spec *spec);
    /* Optional: a last change to a drawn case and its levels, too slow to make in every draw. */
    void (*settle)(void *user, qc_levels *levels, qc_spec *spec);
    void *user;
} qc_covering;

/* `strength` is 2 or 3. */
void qc_covering_generate(const qc_covering *covering, uint32_t strength, qc_random random);

#endif
