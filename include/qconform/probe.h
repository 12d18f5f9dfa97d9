/* What a probe stage's `probe_parameters` mean. A probe works on items: row i of its input holds
 * item i's words, and row i of its output the results. The kernel's `family` names the problem,
 * which docs/probes.md defines. */
#ifndef QCONFORM_PROBE_H
#define QCONFORM_PROBE_H

typedef enum qc_probe_parameter {
    QC_PROBE_ITEMS,
    QC_PROBE_LOCAL_X,
    QC_PROBE_LOCAL_Y,
    QC_PROBE_SUBGROUP, /* the required size, or 0 for any */
    QC_PROBE_STEPS,    /* of a loop, or dispatches */
    QC_PROBE_VARIANT   /* a component, a length or a switch */
} qc_probe_parameter;

#endif
