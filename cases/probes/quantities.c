/* A probe's parameters, for experiments. */
#include "cases/quantities.h"
#include "cases/probes/families.h"

enum { INVOCATIONS = QC_PROBE_PARAMETERS };

static int64_t get(const qc_reading *reading, int which) {
    const uint32_t *parameters = reading->stage->probe_parameters;
    return which == INVOCATIONS
               ? (int64_t)parameters[QC_PROBE_LOCAL_X] * parameters[QC_PROBE_LOCAL_Y]
               : parameters[which];
}

static bool set(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    spec->probe_parameters[which] = (uint32_t)value;
    return value >= 0 && value <= QC_MAX_SIZE;
}

#define SIZE(which, least, most) QC_QUANTITY_SIZE, which, get, set, least, most, .plain = least

const qc_quantity qc_probe_sizes[] = {
    {"the item count", SIZE(QC_PROBE_ITEMS, 1, 1024)},
    {"the step count", SIZE(QC_PROBE_STEPS, 1, 40)},
    {"the workgroup's width", SIZE(QC_PROBE_LOCAL_X, 1, 128), .unit = QC_UNIT_PIXELS},
    {"the workgroup's height", SIZE(QC_PROBE_LOCAL_Y, 1, 8), .unit = QC_UNIT_PIXELS},
    {"the required subgroup size", SIZE(QC_PROBE_SUBGROUP, 0, 64)},
    {"the variant", QC_QUANTITY_SUMMARY, QC_PROBE_VARIANT, get, set, 0, .usual_most = 16},
    {"the workgroup's size", QC_QUANTITY_SUMMARY, INVOCATIONS, .get = get},
    {0}};
