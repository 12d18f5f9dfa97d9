#include "harness/commands/commands.h"
#include "harness/session/suite_run.h"
#include "util/text.h"

/* One of each sort, and small enough for a software driver. */
static const char *const default_shapes[] = {
    "mb1ic64ih56oc64kh1",
    "mb1ic32ih28oc64kh3ph1",
    "g4mb1ic64ih56oc64kh3sh2ph1",
    "g64mb1ic64ih56oc64kh3ph1",
    NULL,
};

static void print_row(const qc_identity *device, const qc_record *record, bool first) {
    if (first) {
        qc_text_print(stdout, device->name);
        printf("\n%12s %7s %10s %8s  %s\n", "median us", "spread", "GMAC/s", "GB/s", "case");
    }
    const qc_timing *timing = record->timing;
    if (timing) {
        printf("%12.2f %6.1f%% %10.2f %8.2f", timing->median * 1e6, qc_timing_spread(timing) * 100,
               qc_timing_rate(timing, timing->multiply_adds) / 1e9,
               qc_timing_rate(timing, timing->bytes) / 1e9);
    } else {
        printf("%12s %27s", qc_status_name(record->status), "");
    }
    printf("  %s", record->name);
    if (record->chosen_kernel) {
        printf(" -> ");
        qc_text_print(stdout, record->chosen_kernel);
    }
    putchar('\n');
    (void)fflush(stdout);
}

static int bench(const qc_options *options) {
    return qc_suite_run(options, &(qc_run_kind){
                                     .command = "bench",
                                     .action = QC_ACTION_BENCH,
                                     .default_shapes = default_shapes,
                                     .jobs = 1,
                                     .extra_runs = 6 + 20 * (double)options->samples,
                                     .print = print_row,
                                 });
}

const qc_command_row qc_command_bench = {
    .name = "bench",
    .usage = "[NAME | GLOB]... [OPTIONS]",
    .summary = "verify kernels, then time them",
    .details = "Checks each case's result, and times those that are right: after a warm-up, up to "
               "31 samples of 20 runs, fewer where the device is slow. Prints the median and the "
               "spread between the quartiles, and writes bench.json and the report. With no case "
               "named, it runs every conv kernel on four small shapes. A wrong result exits 1, and "
               "so does a slowdown beyond the noise with --against.",
    .groups = QC_GROUP_SELECTION | QC_GROUP_PROGRAM | QC_GROUPS_DEVICES | QC_GROUP_CASE |
              QC_GROUP_RECORD | QC_GROUP_AGAINST | QC_GROUP_BENCH | QC_GROUP_OUT,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-bench",
    .main = bench,
};
