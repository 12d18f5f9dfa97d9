#include "gpu/kernels/tiling.h"

#include "gpu/kernels/builder.h"

/* About one for each multiprocessor of a large GPU. Vulkan does not say how many there are. */
#define ENOUGH_WORKGROUPS 128

typedef struct tile_shape {
    uint32_t pixels, channels, step_quads, worker_pixels, worker_channels, slices;
    /* A short step needs little shared memory, which pays only if many workgroups can share it. */
    uint32_t least_workgroups;
} tile_shape;

/* From the most reuse of what is loaded to the most workgroups. The small ones split K. */
// clang-format off
static const tile_shape on_threads[] = {
    { 64,  64,  4,  4,  4, 1, 0},
    {128,  32,  4,  4,  8, 1, 0},
    { 16,  32,  8,  2,  4, 2, 0},
    { 32,  16,  4,  2,  4, 2, 0},
    { 16,  16, 32,  2,  4, 8, 0},
    {0}};

static const tile_shape on_matrices[] = {
    { 64, 128,  4, 32, 32, 1, 0},
    {128,  32,  2, 32, 32, 1, 3 * ENOUGH_WORKGROUPS},
    { 64,  64,  8, 32, 32, 1, 0},
    {128,  32,  8, 32, 32, 2, 0},
    { 32,  32,  8, 32, 16, 2, 0},
    { 32,  16,  8, 16, 16, 2, 0},
    { 16,  16, 32, 16, 16, 4, 0},
    /* Last, so that only a K too short for the steps above gets here. */
    { 64,  32,  4, 32, 16, 1, 0},
    { 64,  16,  4, 16, 16, 1, 0},
    {0}};
// clang-format on

/* For a device whose matrices or subgroups are too large for any of those. */
static const tile_shape single_worker = {16, 16, 4, 16, 16, 1, 0};

static bool is_power_within(uint32_t value, uint32_t least, uint32_t most) {
    return value >= least && value <= most && (value & (value - 1)) == 0;
}

const qc_matrix_size *qc_tiling_matrix(const qc_traits *traits) {
    const qc_matrix_size *best = NULL;
    for (uint32_t i = 0; i < traits->matrix_count; i++) {
        const qc_matrix_size *size = &traits->matrices[i].size;
        if (qc_matrix_is_int8(&traits->matrices[i]) && is_power_within(size->m, 4, 64) &&
            is_power_within(size->n, 4, 64) && is_power_within(size->k, 8, 64) &&
            (!best || size->m * size->n * size->k > best->m * best->n * best->k)) {
            best = size;
        }
    }
    return best;
}

uint32_t qc_tiling_threads(const qc_tiling *tiling) {
    return tiling->pixels / tiling->worker_pixels * (tiling->channels / tiling->worker_channels) *
           tiling->slices * tiling->worker_threads;
}

uint32_t qc_tiling_spread(const qc_tiling *tiling) {
    return tiling->matrix.k == 8 ? 2 : 1;
}

static uint32_t step_size(const qc_tiling *tiling) {
    return (tiling->pixels + tiling->channels) *
           (tiling->step_quads * qc_tiling_spread(tiling) + 1);
}

static uint32_t sums_size(const qc_tiling *tiling) {
    return tiling->slices * tiling->pixels * (tiling->channels / 4 + 1);
}

/* Shared memory decides how many workgroups run at once, so the sums should fit where the steps
 * were. */
uint32_t qc_tiling_parts(const qc_tiling *tiling) {
    bool can_halve = tiling->worker_pixels > (tiling->matrix.m ? tiling->matrix.m : 1);
    return can_halve && sums_size(tiling) > step_size(tiling) ? 2 : 1;
}

uint32_t qc_tiling_stage_quads(const qc_tiling *tiling) {
    uint32_t sums = sums_size(tiling) / qc_tiling_parts(tiling);
    return sums > step_size(tiling) ? sums : step_size(tiling);
}

uint32_t qc_tiling_shared_bytes(const qc_tiling *tiling) {
    uint32_t target_offsets = tiling->pixels / 4;
    uint32_t step_elements = tiling->step_quads * tiling->gathered;
    return (qc_tiling_stage_quads(tiling) + target_offsets + step_elements) * QC_QUAD_BYTES;
}

/* A tiling for matrices is listed for 16x16x32, and is scaled to the device's size. */
static qc_tiling for_device(tile_shape shape, const qc_gemm *gemm, const qc_traits *traits,
                            const qc_matrix_size *matrix) {
    qc_matrix_size unit = matrix ? *matrix : (qc_matrix_size){16, 16, 32};
    return (qc_tiling){.pixels = shape.pixels * unit.m / 16,
                       .channels = shape.channels * unit.n / 16,
                       .step_quads = qc_divide_up(shape.step_quads * unit.k, 32),
                       .worker_pixels = shape.worker_pixels * unit.m / 16,
                       .worker_channels = shape.worker_channels * unit.n / 16,
                       .slices = shape.slices,
                       .gathered = gemm->gathered,
                       .worker_threads = matrix ? traits->subgroup_size : 1,
                       .matrix = matrix ? *matrix : (qc_matrix_size){0}};
}

static bool runs_on(const qc_tiling *tiling, const qc_traits *traits) {
    uint32_t threads = qc_tiling_threads(tiling);
    bool requires_size = tiling->matrix.k != 0 && traits->can_require_subgroup_size;
    return threads <= qc_smaller(traits->max_invocations, traits->max_local_size[0]) &&
           (!requires_size || threads / tiling->worker_threads <= traits->max_subgroups) &&
           threads >= tiling->step_quads && threads >= tiling->channels / 4 &&
           qc_tiling_shared_bytes(tiling) <= traits->max_shared_bytes;
}

/* Whether the problem fills more than half of the tile's channels, and of its step. */
static bool suits(tile_shape shape, const qc_tiling *tiling, const qc_gemm *gemm) {
    return (shape.channels == 16 || 2 * gemm->channels > tiling->channels) &&
           (shape.step_quads <= 4 || 2 * gemm->depth_quads > tiling->step_quads);
}

/* The largest tile that leaves enough workgroups, or else the one that leaves the most. */
qc_tiling qc_tiling_choose(const qc_gemm *gemm, const qc_traits *traits,
                           const qc_matrix_size *matrix) {
    qc_tiling chosen = for_device(single_worker, gemm, traits, matrix);
    uint64_t most = 0;
    for (const tile_shape *shape = matrix ? on_matrices : on_threads;
         shape->pixels && most < ENOUGH_WORKGROUPS; shape++) {
        qc_tiling tiling = for_device(*shape, gemm, traits, matrix);
        uint64_t workgroups = (uint64_t)qc_divide_up(gemm->pixels, tiling.pixels) *
                              qc_divide_up(gemm->channels, tiling.channels) * gemm->bundles;
        bool is_finer = workgroups > most || (workgroups == most && tiling.pixels < chosen.pixels);
        if (is_finer && workgroups >= shape->least_workgroups && runs_on(&tiling, traits) &&
            suits(*shape, &tiling, gemm)) {
            chosen = tiling;
            most = workgroups;
        }
    }
    return chosen;
}
