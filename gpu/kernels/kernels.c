#include "gpu/kernels/kernels.h"

#include "gpu/job/fits.h"
#include "gpu/kernels/rows.h"
#include "gpu/kernels/subgroups.h"
#include "util/memory.h"

#include <threads.h>

#define POINTER(name) name,
static const qc_kernel_row *const row_lists[] = {QC_ROW_LISTS(POINTER)};

static qc_catalogue catalogue = {.struct_size = sizeof catalogue, .flags = QC_CATALOGUE_CHAINS};

static void join_rows(void) {
    const size_t lists = QC_COUNT(row_lists);
    size_t count = 0;
    for (size_t list = 0; list < lists; list++) {
        for (const qc_kernel_row *row = row_lists[list]; row->kernel.name; row++) {
            count++;
        }
    }
    const qc_kernel **kernels = qc_allocate(count, sizeof(const qc_kernel *));
    for (size_t list = 0; list < lists; list++) {
        for (const qc_kernel_row *row = row_lists[list]; row->kernel.name; row++) {
            qc_kernel *kernel = qc_allocate(1, sizeof *kernel);
            *kernel = row->kernel;
            kernel->struct_size = sizeof *kernel;
            kernel->user = row;
            kernels[catalogue.kernel_count++] = kernel;
        }
    }
    catalogue.kernels = kernels;
}

const qc_catalogue *qc_kernels_catalogue(void) {
    static once_flag joined = ONCE_FLAG_INIT;
    call_once(&joined, join_rows);
    return &catalogue;
}

qc_outcome qc_kernels_plan(const qc_problem *problem, const qc_traits *traits, qc_job *job,
                           qc_error *error) {
    job->name = problem->name;
    qc_builder builder = qc_builder_begin(job, problem, traits, error);
    for (uint32_t i = 0; i < problem->stage_count; i++) {
        const qc_stage *stage = problem->stages[i];
        const qc_kernel_row *row = stage->kernel->user;
        if (stage->new_submit && i > 0) {
            qc_job_add_command(job, (qc_command){.kind = QC_COMMAND_SUBMIT});
        }
        job->features |= row->features;
        qc_outcome outcome = row->plan(&builder, stage, row);
        if (outcome != QC_OK) {
            return job->features & traits->missing_mandatory
                       ? qc_job_check_features(job, traits, error)
                       : outcome;
        }
    }
    qc_builder_finish(&builder);
    const qc_outcome settled = qc_settle_subgroup_sizes(job, traits, error);
    return settled == QC_OK ? qc_job_fits(job, traits, error) : settled;
}
