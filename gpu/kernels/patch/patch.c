/* Conv in the large tiles of shaders/patch/patch.comp. Each tile is a row of its own, so that small
 * cases reach it too, and `auto` picks among the rows. */
#include "gpu/kernels/patch/patch.h"

#include "gpu/kernels/geometry.h"
#include "gpu/kernels/patch/halo.h"
#include "util/memory.h"

/* Constants of the shader that the implicit GEMM has otherwise, or lacks. */
enum { TAPS_CONSTANT = 15, OVERLAPPED_CONSTANT = 17, ROLLED_CONSTANT };

/* An H100's or an H200's. Core Vulkan does not say how many there are. */
#define MULTIPROCESSORS 132

typedef enum halo_use {
    NO_HALO,    /* three taps of filters would take too much shared memory */
    SHUNS_HALO, /* likewise, and where the window allows one, the next tile is faster */
    ALLOWS_HALO,
    NEEDS_HALO /* it runs without one too, but then another tile is faster */
} halo_use;

typedef enum loop_kind {
    PLAIN,      /* other workgroups on the multiprocessor hide its loads */
    OVERLAPPED, /* as in shaders/patch/multiply.glsl */
    DEEP        /* likewise with long steps, for a workgroup that has a multiprocessor to itself */
} loop_kind;

typedef struct patch_tile {
    /* With slices its sums leave as the implicit GEMM's do, else as words. Its least workgroups are
     * those of an average round, in which each multiprocessor takes one. */
    qc_tile_shape shape;
    halo_use halo;
    loop_kind loop;
    uint32_t least_depth; /* in products, for `auto` */
} patch_tile;

static bool packs_words(const patch_tile *tile) {
    return tile->shape.slices == 1;
}

static const qc_matrix_size *matrix_for(const patch_tile *tile, const qc_traits *traits) {
    return packs_words(tile) ? qc_tiling_scaled_matrix(traits) : qc_tiling_matrix(traits);
}

static qc_gemm gemm_of(const qc_stage *stage, const patch_tile *tile) {
    const qc_tensor *output = stage->output;
    const bool may_have_halo = tile->halo == ALLOWS_HALO || tile->halo == NEEDS_HALO;
    const uint32_t with_halo = may_have_halo ? qc_halo_row_length(stage, QC_HALO_DILATION) : 0;
    const uint32_t taps = stage->height.taps * (with_halo ? 1 : stage->width.taps);
    return (qc_gemm){.pixels =
                         (uint64_t)output->n * output->h * (with_halo ? with_halo : output->w),
                     .channels = output->c,
                     .depth_quads = taps * (stage->input->c / QC_QUAD_BYTES),
                     .has_halo = with_halo != 0,
                     .packs_words = packs_words(tile)};
}

/* Four matrices side by side hold the four bytes of a matrix of words. */
static size_t filter_position(const qc_tiling *tiling, size_t filter) {
    const size_t columns = tiling->matrix.n, within = filter % (4 * columns);
    return tiling->packs_words ? filter - within + within % 4 * columns + within / 4 : filter;
}

/* By tile, step, tap, filter and byte, so that a step is one run of memory. The padding is 0. */
static qc_binding upload_filters(qc_builder *builder, const qc_tensor *weights, const qc_gemm *gemm,
                                 const qc_tiling *tiling) {
    const size_t step = (size_t)tiling->step_quads * QC_QUAD_BYTES;
    const size_t halo_taps = qc_tiling_taps(tiling), taps = (size_t)weights->h * weights->w;
    const size_t tap_bytes = tiling->channels * step, step_bytes = halo_taps * tap_bytes;
    const size_t tile_bytes = qc_divide_up(gemm->depth_quads, tiling->step_quads) * step_bytes;
    const size_t bytes = qc_divide_up(weights->n, tiling->channels) * tile_bytes;
    char *packed = qc_job_allocate(builder->job, bytes);
    for (size_t filter = 0; filter < weights->n; filter++) {
        const size_t position = filter_position(tiling, filter);
        char *row =
            packed + position / tiling->channels * tile_bytes + position % tiling->channels * step;
        for (size_t tap = 0; tap < taps; tap++) {
            const char *source = (const char *)weights->data + filter * weights->c * taps + tap;
            for (size_t c = 0; c < weights->c; c += QC_QUAD_BYTES) {
                const size_t k = tap / halo_taps * weights->c + c;
                char *quad = row + k / step * step_bytes + tap % halo_taps * tap_bytes + k % step;
                for (size_t i = 0; i < QC_QUAD_BYTES; i++) {
                    quad[i] = source[(c + i) * taps];
                }
            }
        }
    }
    return qc_builder_upload_kept(builder, "filters", packed, bytes);
}

static uint64_t workgroups_of(const qc_gemm *gemm, const qc_tiling *tiling) {
    return (uint64_t)qc_divide_up(gemm->pixels, tiling->pixels) *
           qc_divide_up(gemm->channels, tiling->channels);
}

static const char *module_of(const patch_tile *tile) {
    return packs_words(tile) ? "patch_packed" : "patch_sliced";
}

static qc_job_pipeline pipeline_of(const patch_tile *tile, const qc_tiling *tiling,
                                   const qc_traits *traits) {
    qc_job_pipeline pipeline = qc_tiling_pipeline(module_of(tile), tiling, false);
    pipeline.constants[TAPS_CONSTANT] = qc_tiling_taps(tiling);
    /* It needs pairs of turns in a step, which a tile that was cut down may lack. */
    const uint32_t pair_bytes = 2 * tiling->slices * tiling->matrix.k;
    pipeline.constants[OVERLAPPED_CONSTANT] =
        tile->loop != PLAIN && tiling->step_quads * QC_QUAD_BYTES % pair_bytes == 0;
    pipeline.constants[ROLLED_CONSTANT] = traits->unrolls_slowly;
    pipeline.constant_count = ROLLED_CONSTANT + 1;
    return pipeline;
}

qc_outcome qc_patch_dispatch(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row,
                             qc_dispatch *dispatch, uint64_t *groups) {
    const patch_tile *tile = row->details;
    const qc_matrix_size *matrix = matrix_for(tile, builder->traits);
    if (!matrix) {
        return qc_tiling_skip(builder, module_of(tile), packs_words(tile));
    }
    const qc_gemm gemm = gemm_of(stage, tile);
    qc_tiling tiling;
    if (!qc_tiling_cut_to_fit(tile->shape, &gemm, builder->traits, matrix, &tiling)) {
        qc_error_set(
            builder->error,
            "no tile of %ux%ux%u matrices fits maxComputeSharedMemorySize and subgroups of %u",
            matrix->m, matrix->n, matrix->k, builder->traits->subgroup_size);
        return QC_SKIP_LIMIT;
    }
    const uint32_t pixel_tiles = qc_divide_up(gemm.pixels, tiling.pixels);
    const uint32_t channel_tiles = qc_divide_up(gemm.channels, tiling.channels);
    qc_conv_geometry geometry = qc_geometry_of(stage);
    geometry.push.row_length = qc_divisor_of(gemm.pixels / stage->output->n / stage->output->h);
    geometry.push.image_rows = qc_divisor_of(stage->output->h);
    geometry.push.channel_tiles = qc_divisor_of(channel_tiles);
    geometry.push.bundle_tiles =
        qc_divisor_of(stage->weights->bytes > stage->input->bytes ? pixel_tiles : 1);
    geometry.push.inner_depth = qc_divisor_of(stage->input->c / QC_QUAD_BYTES);
    geometry.push.depth_quads = gemm.depth_quads;
    *dispatch =
        qc_geometry_dispatch(builder, stage, &geometry, pipeline_of(tile, &tiling, builder->traits),
                             upload_filters(builder, stage->weights, &gemm, &tiling));
    *groups = workgroups_of(&gemm, &tiling);
    return QC_OK;
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    qc_dispatch dispatch = {0};
    uint64_t groups = 0;
    const qc_outcome outcome = qc_patch_dispatch(builder, stage, row, &dispatch, &groups);
    if (outcome == QC_OK) {
        qc_builder_pass(builder, dispatch, groups);
    }
    return outcome;
}

/* A tile must be more than half full, and a wide one may waste little more than one of 64 would. */
static bool fills_channels(uint32_t channels, uint32_t tile_channels) {
    return tile_channels <= 32 ||
           (2 * channels > tile_channels &&
            8ULL * qc_round_up(channels, tile_channels) <= 9ULL * qc_round_up(channels, 64));
}

static bool suits_window(const patch_tile *tile, const qc_stage *stage) {
    return tile->halo != (qc_halo_row_length(stage, QC_HALO_DILATION) ? SHUNS_HALO : NEEDS_HALO);
}

static bool pays(const patch_tile *tile, const qc_stage *stage, const qc_traits *traits) {
    const qc_matrix_size *matrix = matrix_for(tile, traits);
    const qc_gemm gemm = gemm_of(stage, tile);
    qc_tiling tiling;
    if (!matrix || !qc_tiling_cut_to_fit(tile->shape, &gemm, traits, matrix, &tiling)) {
        return false;
    }
    const uint64_t workgroups = workgroups_of(&gemm, &tiling);
    const uint64_t rounds = qc_divide_up(workgroups, MULTIPROCESSORS);
    return suits_window(tile, stage) && (rounds == 1 || tile->loop != DEEP) &&
           workgroups >= rounds * tile->shape.least_workgroups &&
           stage->input->c * stage->height.taps * stage->width.taps >= tile->least_depth &&
           fills_channels(gemm.channels, tiling.channels);
}

bool qc_patch_takes(const qc_stage *stage, const qc_traits *traits) {
    return !(QC_MATRIX_FEATURES & ~traits->features) && qc_tiling_matrix(traits) &&
           stage->groups == 1 && stage->input->c % QC_QUAD_BYTES == 0 &&
           stage->input->layout == QC_LAYOUT_4C && stage->output->layout == QC_LAYOUT_4C;
}

const qc_kernel_row *qc_patch_row_for(const qc_stage *stage, const qc_traits *traits) {
    if (!qc_patch_takes(stage, traits)) {
        return NULL;
    }
    const qc_kernel_row *row = qc_patch_rows;
    while (row->plan && !pays(row->details, stage, traits)) {
        row++;
    }
    return row->plan ? row : NULL;
}

// clang-format off
/* A kernel declares half of its tile, so that cases of twice that size fill it. */
#define ROW(suffix, depth, pixels, channels, step, down, across, slices, least_workgroups, ...)    \
    {.kernel = {.name = "patch-" #pixels "x" #channels suffix "-coop", .family = "patch",          \
                .pipeline_key = "patch-" #pixels "x" #channels suffix,                             \
                .op = QC_OP_CONV, QC_PATCH_KERNEL,                                                 \
                .flags = QC_PATCH_FLAGS | ((slices) > 1 ? QC_KERNEL_ACCUMULATORS : 0),             \
                .input_layouts = QC_BIT(QC_LAYOUT_4C), .output_layouts = QC_BIT(QC_LAYOUT_4C),     \
                .tile_width = (pixels) / 2, .tile_channels = (channels) / 2,                       \
                .tile_depth = (depth)},                                                            \
     .plan = plan, .features = QC_MATRIX_FEATURES,                                                 \
     .details = &(const patch_tile){                                                               \
         {pixels, channels, step, down, across, slices, least_workgroups}, __VA_ARGS__}}

/* In the order in which `auto` tries them. */
const qc_kernel_row qc_patch_rows[] = {
    ROW("",       64, 256, 128,  4, 64, 64, 1, 73, NEEDS_HALO,  PLAIN,         0),
    ROW("",       64, 128, 256,  4, 64, 64, 1, 66, NO_HALO,     OVERLAPPED, 1024),
    ROW("-deep", 128, 128, 128,  8, 32, 64, 1, 66, NO_HALO,     DEEP,         64),
    ROW("",       64, 128, 128,  4, 64, 64, 1, 99, NO_HALO,     PLAIN,        64),
    ROW("-deep", 128, 128,  64,  8, 16, 64, 1, 73, SHUNS_HALO,  DEEP,        128),
    ROW("",       64, 128,  64,  4, 32, 64, 1, 66, ALLOWS_HALO, PLAIN,         0),
    ROW("-deep", 256,  64,  64, 16, 32, 32, 2, 73, NO_HALO,     DEEP,        256),
    ROW("",       64,  64,  32,  8, 32, 32, 4, 47, NEEDS_HALO,  PLAIN,       512),
    {.plan = NULL}};
// clang-format on

const qc_kernel_row *qc_patch_any_row(const qc_stage *stage, const qc_traits *traits) {
    const qc_kernel_row *row = qc_patch_row_for(stage, traits);
    return row ? row : &qc_patch_rows[QC_COUNT(qc_patch_rows) - 2];
}
