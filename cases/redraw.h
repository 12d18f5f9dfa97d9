/* Making a drawn case one that its backend takes. */
#ifndef QC_CASES_REDRAW_H
#define QC_CASES_REDRAW_H

#include "cases/limits.h"

/* Moves a runnable case to the nearest that is within its kernels' limits, and that `takes` takes.
 * One that is taken already stays as it is. False, with no change, where it finds none. */
bool qc_spec_redraw_with(qc_spec *spec, qc_takes *takes);

/* A catalogue whose backend has `takes`, in a process that has not loaded that backend. */
typedef struct qc_asked_catalogue {
    qc_catalogue catalogue; /* first, and with QC_CATALOGUE_ASKED among its flags */
    /* Has qc_spec_redraw_with done elsewhere. */
    bool (*redraw)(void *user, qc_spec *spec);
    void *user;
} qc_asked_catalogue;

/* No plug-in may set it. */
#define QC_CATALOGUE_ASKED QC_BIT(31)

/* Whether redrawing can change any of its cases. */
bool qc_catalogue_has_limits(const qc_catalogue *catalogue);

/* qc_spec_redraw_with, for the backend of the spec's catalogue. */
bool qc_spec_redraw(qc_spec *spec);

typedef void qc_trait_sink(void *user, const char *trait);

/* Names each trait in which the two differ, such as "pads". Where `redrawn` is NULL, all. */
void qc_redrawn_traits(const qc_spec *drawn, const qc_spec *redrawn, qc_trait_sink *sink,
                       void *user);

#endif
