#include "gpu/kernels/tiling.h"

/* About one for each multiprocessor of a large GPU. Vulkan does not say how many there are. */
#define ENOUGH_WORKGROUPS 128

/* From the most reuse of what is loaded to the most workgroups. The small ones split K. */
// clang-format off
static const qc_tile_shape on_threads[] = {
    { 64,  64,  4,  4,  4, 1, 0},
    {128,  32,  4,  4,  8, 1, 0},
    { 16,  32,  8,  2,  4, 2, 0},
    { 32,  16,  4,  2,  4, 2, 0},
    { 16,  16, 32,  2,  4, 8, 0},
    {0}};

static const qc_tile_shape on_matrices[] = {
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
static const qc_tile_shape single_worker = {16, 16, 4, 16, 16, 1, 0};

static bool is_power_within(uint32_t value, uint32_t least, uint32_t most) {
    return value >= least && value <= most && (value & (value - 1)) == 0;
}

static bool has_real_sums(const qc_traits *traits, const qc_matrix_size *size) {
    for (uint32_t i = 0; i < traits->matrix_count; i++) {
        const qc_matrix_configuration *other = &traits->matrices[i];
        if (other->size.m == size->m && other->size.n == size->n && other->c.kind == 'f' &&
            other->c.bits == 32) {
            return true;
        }
    }
    return false;
}

static const qc_matrix_size *largest_matrix(const qc_traits *traits, bool scaled) {
    const qc_matrix_size *best = NULL;
    for (uint32_t i = 0; i < traits->matrix_count; i++) {
        const qc_matrix_size *size = &traits->matrices[i].size;
        if (qc_matrix_is_int8(&traits->matrices[i]) && is_power_within(size->m, 4, 64) &&
            is_power_within(size->n, 4, 64) && is_power_within(size->k, 8, 64) &&
            (!scaled || (size->k <= QC_BLOCK_SIZE && has_real_sums(traits, size))) &&
            (!best || size->m * size->n * size->k > best->m * best->n * best->k)) {
            best = size;
        }
    }
    return best;
}

const qc_matrix_size *qc_tiling_matrix(const qc_traits *traits) {
    return largest_matrix(traits, false);
}

const qc_matrix_size *qc_tiling_scaled_matrix(const qc_traits *traits) {
    return largest_matrix(traits, true);
}

uint32_t qc_tiling_threads(const qc_tiling *tiling) {
    return tiling->pixels / tiling->worker_pixels * (tiling->channels / tiling->worker_channels) *
           tiling->slices * tiling->worker_threads;
}

uint32_t qc_tiling_spread(const qc_tiling *tiling) {
    return tiling->matrix.k == 8 ? 2 : 1;
}

uint32_t qc_tiling_taps(const qc_tiling *tiling) {
    return tiling->has_halo ? QC_HALO_TAPS : 1;
}

static uint32_t step_size(const qc_tiling *tiling) {
    uint32_t taps = qc_tiling_taps(tiling), quads = tiling->step_quads * qc_tiling_spread(tiling);
    return (tiling->pixels + (taps - 1) * QC_HALO_DILATION) * (quads + 1) +
           tiling->channels * (taps * quads + 1);
}

static uint32_t sums_size(const qc_tiling *tiling) {
    if (tiling->packs_words) {
        uint32_t factors = 3 * tiling->channels / 4, places = tiling->pixels / 4;
        return tiling->pixels * (tiling->channels / QC_QUAD_BYTES + 2) + factors + places;
    }
    return tiling->slices * tiling->pixels * (tiling->channels / 4 + 1);
}

/* Shared memory decides how many workgroups run at once, so the sums should fit where the steps
 * were. */
uint32_t qc_tiling_parts(const qc_tiling *tiling) {
    bool can_halve =
        !tiling->packs_words && tiling->worker_pixels > (tiling->matrix.m ? tiling->matrix.m : 1);
    return can_halve && sums_size(tiling) > step_size(tiling) ? 2 : 1;
}

uint32_t qc_tiling_stage_quads(const qc_tiling *tiling) {
    uint32_t sums = sums_size(tiling) / qc_tiling_parts(tiling);
    return sums > step_size(tiling) ? sums : step_size(tiling);
}

uint32_t qc_tiling_shared_bytes(const qc_tiling *tiling) {
    uint32_t target_offsets = tiling->packs_words ? 0 : tiling->pixels / 4;
    uint32_t step_elements = tiling->step_quads * tiling->gathered;
    uint32_t terms = tiling->scales_blocks
                         ? tiling->step_quads / 2 * (3 * tiling->pixels + 4 * tiling->channels) / 4
                         : 0;
    return (qc_tiling_stage_quads(tiling) + target_offsets + step_elements + terms) * QC_QUAD_BYTES;
}

/* A tiling for matrices is listed for 16x16x32, and is scaled to the device's size. */
static qc_tiling for_device(qc_tile_shape shape, const qc_gemm *gemm, const qc_traits *traits,
                            const qc_matrix_size *matrix) {
    qc_matrix_size unit = matrix ? *matrix : (qc_matrix_size){16, 16, 32};
    uint32_t step_quads = qc_divide_up(shape.step_quads * unit.k, 32);
    return (qc_tiling){.pixels = shape.pixels * unit.m / 16,
                       .channels = shape.channels * unit.n / 16,
                       .step_quads = qc_round_up(step_quads, gemm->scales_blocks ? 2 : 1),
                       .worker_pixels = shape.worker_pixels * unit.m / 16,
                       .worker_channels = shape.worker_channels * unit.n / 16,
                       .slices = shape.slices,
                       .gathered = gemm->gathered,
                       .scales_blocks = gemm->scales_blocks,
                       .has_halo = gemm->has_halo,
                       .packs_words = gemm->packs_words,
                       .worker_threads = matrix ? traits->subgroup_size : 1,
                       .matrix = matrix ? *matrix : (qc_matrix_size){0}};
}

static bool runs_on(const qc_tiling *tiling, const qc_traits *traits) {
    uint32_t threads = qc_tiling_threads(tiling);
    bool requires_size = tiling->matrix.k != 0 && traits->can_require_subgroup_size;
    return threads <= qc_smaller(traits->max_invocations, traits->max_local_size[0]) &&
           (!requires_size || threads / tiling->worker_threads <= traits->max_subgroups) &&
           threads >= tiling->step_quads &&
           threads >= tiling->channels / (tiling->packs_words ? QC_QUAD_BYTES : 4) &&
           qc_tiling_shared_bytes(tiling) <= traits->max_shared_bytes;
}

/* Whether the problem fills more than half of the tile's channels, and of its step. */
static bool suits(qc_tile_shape shape, const qc_tiling *tiling, const qc_gemm *gemm) {
    return (shape.channels == 16 || 2 * gemm->channels > tiling->channels) &&
           (shape.step_quads <= 4 || 2 * gemm->depth_quads > tiling->step_quads);
}

/* The largest tile that leaves enough workgroups, or else the one that leaves the most. */
qc_tiling qc_tiling_choose(const qc_gemm *gemm, const qc_traits *traits,
                           const qc_matrix_size *matrix) {
    qc_tiling chosen = for_device(single_worker, gemm, traits, matrix);
    uint64_t most = 0;
    for (const qc_tile_shape *shape = matrix ? on_matrices : on_threads;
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

qc_tiling qc_tiling_first_filled(const qc_tile_shape *shapes, const qc_gemm *gemm,
                                 const qc_traits *traits, const qc_matrix_size *matrix) {
    for (const qc_tile_shape *shape = shapes; shape->pixels; shape++) {
        qc_tiling tiling = for_device(*shape, gemm, traits, matrix);
        bool is_filled = gemm->pixels >= shape->pixels && gemm->channels >= shape->channels &&
                         gemm->depth_quads > 2 * shape->step_quads;
        if ((is_filled || !shape[1].pixels) && runs_on(&tiling, traits)) {
            return tiling;
        }
    }
    return for_device(single_worker, gemm, traits, matrix);
}

/* Gives up slices first, then workers, then depth, and last a worker's own pixels. */
static bool halve(qc_tile_shape *shape) {
    bool has_rows = shape->pixels > shape->worker_pixels;
    if (shape->slices > 1) {
        shape->slices /= 2;
        shape->step_quads /= 2;
    } else if (shape->channels > shape->worker_channels &&
               (shape->channels >= shape->pixels || !has_rows)) {
        shape->channels /= 2;
    } else if (has_rows) {
        shape->pixels /= 2;
    } else if (shape->step_quads > 2) {
        shape->step_quads /= 2;
    } else if (shape->pixels > 16) {
        shape->pixels = shape->worker_pixels /= 2;
    } else {
        return false;
    }
    return true;
}

bool qc_tiling_cut_to_fit(qc_tile_shape shape, const qc_gemm *gemm, const qc_traits *traits,
                          const qc_matrix_size *matrix, qc_tiling *tiling) {
    do {
        *tiling = for_device(shape, gemm, traits, matrix);
        if (runs_on(tiling, traits)) {
            return true;
        }
    } while (halve(&shape));
    return false;
}

qc_job_pipeline qc_tiling_pipeline(const char *module, const qc_tiling *tiling, bool wide_loads) {
    uint32_t threads = qc_tiling_threads(tiling);
    bool has_matrices = tiling->matrix.k != 0;
    return (qc_job_pipeline){
        .module = module,
        .constants = {threads, 1, 1, threads, tiling->pixels, tiling->channels, tiling->step_quads,
                      tiling->worker_pixels, tiling->worker_channels, tiling->slices,
                      qc_tiling_stage_quads(tiling), qc_tiling_spread(tiling), tiling->matrix.m,
                      tiling->matrix.n, tiling->matrix.k, wide_loads, qc_tiling_parts(tiling)},
        .constant_count = 17,
        .shared_bytes = qc_tiling_shared_bytes(tiling),
        .subgroup_size = has_matrices ? tiling->worker_threads : 0,
        .full_subgroups = has_matrices};
}

qc_outcome qc_tiling_skip(qc_builder *builder, const char *module, bool scaled) {
    const char *more = scaled ? ", with a K up to 32, and fp32 sums of the same M and N" : "";
    /* Naming the module lets a build without it say so. */
    qc_builder_pipeline(builder, (qc_job_pipeline){.module = module});
    bool has_feature = builder->traits->features & QC_FEATURE(COOPERATIVE_MATRIX);
    qc_error_set(builder->error, "the device lacks %s%s%s",
                 qc_feature_name(QC_FEATURE_COOPERATIVE_MATRIX),
                 has_feature ? " for int8 in sizes that are powers of two up to 64" : "",
                 has_feature ? more : "");
    return QC_SKIP_FEATURE;
}
