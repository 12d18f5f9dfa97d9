/* What cases/ knows of each probe: its data, and the parameters that it takes and is run with. */
#ifndef QC_CASES_PROBES_FAMILIES_H
#define QC_CASES_PROBES_FAMILIES_H

#include "cases/generator.h"
#include "cases/probes/data.h"
#include "cases/quantities.h"
#include "ref/probes/probes.h"

#define QC_PROBE_USUAL_LOCAL_SIZE 64
#define QC_PROBE_STEP_CHOICES 4

typedef enum qc_probe_trait {
    QC_PROBE_SWEEPS_LOCAL_SIZES = 1 << 0, /* in standard, and not only in full */
    QC_PROBE_HAS_NO_LOCAL_SIZE = 1 << 1,
    QC_PROBE_HAS_SUBGROUP_SIZE = 1 << 2,
    QC_PROBE_MAY_BE_UNSTEADY = 1 << 3, /* so its sweeps are repeated */
    QC_PROBE_LOOPS_IN_SMOKE = 1 << 4,  /* smoke has its second choice of steps too */
    QC_PROBE_IS_A_MATRIX = 1 << 5,     /* its items come in 64s */
} qc_probe_trait;

typedef struct qc_probe_family {
    const char *name;
    const char *kind; /* of driver fault */
    const char *what; /* in plain words */
    qc_probe_filler *fill;
    uint32_t traits;     /* a mask of qc_probe_trait */
    uint32_t items;      /* in most cases; 0 is the usual number */
    uint32_t many_items; /* in one case of standard, such as enough to exhaust the domain */
    uint32_t steps[QC_PROBE_STEP_CHOICES]; /* that it is run with; none if it takes no steps */
    uint32_t most_steps;
    uint32_t least_variant, most_variant; /* both 0 if it takes none */
} qc_probe_family;

/* Or NULL, for a kernel of a family that is not defined here. */
const qc_probe_family *qc_probe_family_of(const qc_kernel *kernel);

/* The parameters that a name leaves out. */
void qc_probe_set_defaults(const qc_probe_family *family, uint32_t *parameters);

/* The items are a multiple of this. */
uint32_t qc_probe_item_multiple(const qc_probe_family *family);

extern const qc_quantity qc_probe_sizes[];

bool qc_probe_parse(const char *text, qc_spec *spec, qc_error *error);
void qc_probe_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);

/* Refuses parameters out of their bounds. */
bool qc_probe_normalize(qc_spec *spec, qc_error *error);

void qc_probe_generate(qc_generator *generator, const qc_kernel *kernel);

#endif
