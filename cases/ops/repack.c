/* pack, unpack and repack: the same elements in another layout. */
#include "cases/data/draw.h"
#include "cases/windowless/generate.h"
#include "cases/windowless/windowless.h"

static void build(qc_case *built) {
    qc_windowless_build(built, QC_TYPE_I8, QC_TYPE_I8);
}

#define MEMBERS                                                                                    \
    QC_WINDOWLESS_OP_MEMBERS, .first_interface = 1, .layout_count = 2,                             \
                              .options = QC_BIT(QC_OPTION_REPEAT), .data = QC_BIT(QC_DATA_RUNS),   \
                              .facets = qc_windowless_facets, .build = build,                      \
                              .kinds = qc_windowless_kinds, .fill = qc_fill_codes

const qc_case_op qc_case_pack = {MEMBERS, .name = "pack", .kernel_op = QC_OP_PACK};
const qc_case_op qc_case_unpack = {MEMBERS, .name = "unpack", .kernel_op = QC_OP_UNPACK};
const qc_case_op qc_case_repack = {MEMBERS, .name = "repack", .kernel_op = QC_OP_REPACK};
