/* Processes that a backend started, and that outlive their worker. */
#ifndef QC_HARNESS_OS_ORPHANS_H
#define QC_HARNESS_OS_ORPHANS_H

/* Before a worker starts. From then on orphans become this process's children, even those that
 * left their process group, and it kills them when it exits. */
void qc_orphans_adopt(void);

#endif
