#include "harness/options/table.h"

#include "util/memory.h"

#include <stddef.h>

#define FLAG(member) QC_VALUE_FLAG, offsetof(qc_options, member), 0, 0
#define TEXT(member) QC_VALUE_TEXT, offsetof(qc_options, member), 0, 0
#define LIST(member) QC_VALUE_LIST, offsetof(qc_options, member), 0, 0
#define NUMBER(member, least, most) QC_VALUE_NUMBER, offsetof(qc_options, member), least, most
#define SECONDS(member, most) QC_VALUE_SECONDS, offsetof(qc_options, member), 0, most
#define SIZE(member) QC_VALUE_SIZE, offsetof(qc_options, member), 0, 0
#define SHARD(member) QC_VALUE_SHARD, offsetof(qc_options, member), 1, QC_MAX_SHARDS
#define PERCENTAGE(member) QC_VALUE_PERCENTAGE, offsetof(qc_options, member), 0, 0
#define HASH(member) QC_VALUE_HASH, offsetof(qc_options, member), 0, 0

const qc_option_row qc_option_rows[] = {
    {"suite", "SUITE", QC_GROUP_SELECTION, LIST(suites),
     "smoke, standard or full; add @N for a fixed version, as in standard@1"},
    {"caselist", "FILE", QC_GROUP_SELECTION, LIST(caselists),
     "case names, or name,Status lines such as those of failures.csv"},
    {"shapes", "FILE", QC_GROUP_SELECTION, LIST(shapes),
     "shapes of convs, deconvs and matrix products in benchdnn's notation, each on every kernel "
     "that supports it"},
    {"shapes-as", "KIND", QC_GROUP_SELECTION, TEXT(shapes_as),
     "conv, deconv, matmul or ip: how to read a file of --shapes that does not say"},
    {"shape-options", "OPTIONS", QC_GROUP_SELECTION, LIST(shape_options),
     "run --shapes with these options of a case's name, such as u4w.group32.f16in"},
    {"program", "FILE", QC_GROUP_PROGRAM, LIST(programs),
     "a program in its text form, such as the program.txt that `shrink` writes"},
    {"data", "DIR", QC_GROUP_PROGRAM, LIST(data),
     "your own values, in a folder of `dump` or `import` or in each one below DIR, on every kernel "
     "that takes them"},
    {"mb", "N", QC_GROUP_SELECTION, NUMBER(batch, 1, INT32_MAX), "the batch size for --shapes"},
    {"every-layout", NULL, QC_GROUP_SELECTION, FLAG(every_layout),
     "run --shapes and --data in every pair of layouts, not in just one"},
    {"default-suite", "SUITE", QC_GROUP_SELECTION, TEXT(default_suite),
     "the suite to use if no other option names cases; for wrapper scripts"},
    {"shard", "I/N", QC_GROUP_SELECTION, SHARD(shard),
     "keep the Ith of N parts of about equal cost, counting from 1"},

    {"driver", "MANIFEST", QC_GROUP_DEVICES, LIST(drivers),
     "a driver's JSON manifest; the default is every installed driver"},
    {"device", "INDEX-OR-NAME", QC_GROUP_DEVICES, LIST(devices),
     "an index or a slug from `qconform devices`, or part of a device's name"},
    {"backend", "LIBRARY", QC_GROUP_BACKEND, TEXT(backend),
     "test the kernels of a shared library, or of a .py file, in place of the built-in ones"},
    {"backend-option", "KEY=VALUE", QC_GROUP_DEVICES, LIST(backend_options),
     "an option for the backend"},
    {"shader-dir", "DIR", QC_GROUP_DEVICES, TEXT(shader_dir),
     "SPIR-V files that replace built-in modules; see `qconform shaders`"},

    {"timeout", "SECONDS", QC_GROUP_TIMEOUT, SECONDS(timeout, 1000000),
     "the time limit for one case; the default is 60, and more for large cases"},
    {"seed", "N", QC_GROUP_CASE, NUMBER(seed, 0, UINT64_MAX),
     "use other random data; conformance can pass only with the default, 0"},
    {"repeat", "N", QC_GROUP_CASE, NUMBER(repeat, 1, 1000000),
     "execute each case N times; one failure fails it"},
    {"validate", NULL, QC_GROUP_CASE, FLAG(validate),
     "load the Vulkan validation layer; a message from it fails the case"},
    {"compile-only", NULL, QC_GROUP_COMPILE_ONLY, FLAG(compile_only),
     "build each case's pipelines and execute nothing, as `qconform compile` does"},
    {"no-fork", NULL, QC_GROUP_CASE, FLAG(no_fork),
     "stay in one process, for debuggers: no timeouts, and a crash ends it"},
    {"fault", "NAME", QC_GROUP_CASE, TEXT(fault),
     "plant one of the selftest's faults; there is then no conformance verdict"},

    {"jobs", "N", QC_GROUP_JOBS, NUMBER(jobs, 1, 256),
     "workers at a time; the default is one for each core that may be used, up to 16"},
    {"memory", "SIZE", QC_GROUP_JOBS, SIZE(memory),
     "the most that all workers may use together, such as 1500M or 2G; the default is most "
     "of what is free"},
    {"in-order", NULL, QC_GROUP_RUN, FLAG(in_order),
     "start cases in the order of `qconform list`; the default is then one job"},
    {"max-fails", "N", QC_GROUP_RUN, NUMBER(max_fails, 0, UINT32_MAX),
     "stop testing a device after N unexpected results; its other cases are Missing"},
    {"resume", NULL, QC_GROUP_RESUME, FLAG(resume),
     "finish the run whose journal is in the output folder"},
    {"baseline", "FILE", QC_GROUP_RUN, LIST(baselines),
     "expected failures as name,Status lines, or a folder of <device-slug>.csv"},
    {"flakes", "FILE", QC_GROUP_RUN, LIST(flakes), "regexes of cases that may fail now and then"},
    {"skips", "FILE", QC_GROUP_RUN, LIST(skips), "regexes of cases not to run"},
    {"min-ran", "PERCENT", QC_GROUP_RUN, PERCENTAGE(min_ran),
     "fail the gate if less of the selection ran; the default is 10 for a plug-in of interface 2, "
     "and otherwise 0"},
    {"expect-cases", "HASH", QC_GROUP_RUN, HASH(expected_cases),
     "fail the gate unless the selection has this hash, which `qconform list --hash` prints"},
    {"require-feature", "NAME", QC_GROUP_RECORD, LIST(required_features),
     "fail the gate on a device without it; `qconform devices` lists features"},
    {"expect-device", "TEXT", QC_GROUP_RECORD, TEXT(expected_device),
     "run nothing unless each device has this in its name, driver or version"},
    {"against", "OLD", QC_GROUP_AGAINST, TEXT(against),
     "fail only on what got worse since the run in that folder"},
    {"max-growth", "[NAME=]PERCENT", QC_GROUP_GROWTH, LIST(max_growth),
     "between two runs of `compile`, fail if a pipeline's statistic of that name, or any, gets "
     "worse by more"},
    {"machine-code", "DIR", QC_GROUP_MACHINE_CODE, TEXT(machine_code),
     "write each pipeline's machine code to DIR/<device-slug>/<pipeline>.txt"},
    {"label", "TEXT", QC_GROUP_RECORD, TEXT(label),
     "a name for this driver build, to tell it from others in a report"},
    {"trace", "FILE", QC_GROUP_RECORD, TEXT(trace), "write a Chrome trace, which Perfetto opens"},
    {"explain", NULL, QC_GROUP_THEN_EXPLAIN, FLAG(explain),
     "if cases fail, find their causes by experiment, as `qconform explain` does"},
    {"seconds", "N", QC_GROUP_EXPLAIN, SECONDS(seconds, 10000000),
     "the most time for experiments, shared among the devices; the default is 120"},
    {"seconds", "N", QC_GROUP_FUZZ, SECONDS(seconds, 10000000),
     "how long to search, shared among the devices; reductions may take a minute more"},
    {"known", "PATH", QC_GROUP_FUZZ, LIST(known),
     "faults that do not fail the gate: the folders of `fuzz` or `shrink`, reduced programs, or a "
     "list of reduced cases"},
    {"samples", "N", QC_GROUP_BENCH, NUMBER(samples, 1, 10000),
     "take exactly N samples of 20 runs, however long that lasts"},
    {"list", NULL, QC_GROUP_SELFTEST, FLAG(list), "print the faults, and run nothing"},
    {"diagnose", NULL, QC_GROUP_SELFTEST, FLAG(diagnose),
     "run every case that a fault affects, and print the first failure group's title"},
    {"mutations", "N", QC_GROUP_SELFTEST, NUMBER(mutations, 1, UINT32_MAX),
     "try N automatic mutations of the kernels' SPIR-V in place of the faults"},
    {"mutation-seed", "N", QC_GROUP_SELFTEST, NUMBER(mutation_seed, 0, UINT64_MAX),
     "draw another random set of mutations"},
    {"hash", NULL, QC_GROUP_HASH, FLAG(hash),
     "print the selection's hash, for --expect-cases, in place of its names"},
    {"json", NULL, QC_GROUP_JSON, FLAG(json), "print JSON"},
    {"out", "DIR", QC_GROUP_OUT, TEXT(out), "the output folder"},
    {"help", NULL, QC_GROUP_HELP, FLAG(help), "print this help"},
};

const size_t qc_option_row_count = QC_COUNT(qc_option_rows);
