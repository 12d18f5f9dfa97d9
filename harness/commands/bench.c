#include "harness/commands/commands.h"
#include "harness/runner/request.h"
#include "harness/session/campaign.h"

/* One of each sort, and small enough for a software driver. */
static const char *const default_shapes[] = {
    "mb1ic64ih56oc64kh1",
    "mb1ic32ih28oc64kh3ph1",
    "g4mb1ic64ih56oc64kh3sh2ph1",
    "g64mb1ic64ih56oc64kh3ph1",
    NULL,
};

static double figure(const json_t *timing, const char *key) {
    return json_number_value(json_object_get(timing, key));
}

static void print_row(const json_t *device, const json_t *record, bool first) {
    if (first) {
        qc_text_print(stdout, qc_member(device, "name"));
        printf("\n%12s %7s %10s %8s  %s\n", "median us", "spread", "GMAC/s", "GB/s", "case");
    }
    const json_t *timing = json_object_get(record, "timing");
    if (timing) {
        printf("%12.2f %6.1f%% %10.2f %8.2f", figure(timing, "median_seconds") * 1e6,
               figure(timing, "spread") * 100, figure(timing, "gmac_per_second"),
               figure(timing, "gb_per_second"));
    } else {
        printf("%12s %27s", qc_member(record, "status"), "");
    }
    printf("  %s", qc_member(record, "name"));
    const char *chosen = qc_member(record, "chosen_kernel");
    if (chosen) {
        printf(" -> ");
        qc_text_print(stdout, chosen);
    }
    putchar('\n');
    (void)fflush(stdout);
}

static int bench(const qc_options *options) {
    return qc_campaign_run(options, &(qc_campaign_kind){
                                        .task = "bench",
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
    .groups = QC_GROUP_SELECTION | QC_GROUPS_DEVICES | QC_GROUP_CASE | QC_GROUP_RECORD |
              QC_GROUP_AGAINST | QC_GROUP_BENCH | QC_GROUP_OUT,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-bench",
    .main = bench,
};
