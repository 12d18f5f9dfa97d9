#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#ifdef MATRICES
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#endif

// Conv as a GEMM of pixels by filters whose columns exist only in shared memory, a step of K at a
// time. PLANAR reads NCHW, FLOATS makes that fp16, and MATRICES uses cooperative matrices.

#include "fast/finish.glsl"
#include "fast/stage.glsl"
#include "fast/tile.glsl"
#include "include/dispatch.glsl"

#include "fast/load_filters.glsl"

#ifdef PLANAR
#include "fast/load_planar.glsl"
#else
#include "fast/load_packed.glsl"
#endif

#ifdef MATRICES
#include "fast/multiply_matrices.glsl"
#else
#include "fast/multiply_threads.glsl"
#endif

#include "fast/store_tile.glsl"

void main() {
    int rest = int(group_index());
    Tile tile;
    tile.first_pixel = take(rest, channel_tiles) * TILE_PIXELS;
    tile.first_filter = rest * TILE_CHANNELS;
    int bundle = take(rest, bundle_tiles);
    tile.first_input = bundle * bundle_inputs;

    begin_pixels(tile);
    fetch_filters(tile, 0);

    clear_sums();
    int quad = 0;
    do {
        stage_pixels(tile);
        stage_filters();
        barrier();
        quad += STEP_QUADS;
        if (quad < depth_quads) {
            fetch_pixels(tile, quad);
            fetch_filters(tile, quad);
        }
        multiply_step();
        barrier();
    } while (quad < depth_quads);

    int first_output = bundle * bundle_outputs;
    store_tile(tile, first_output + rest * TILE_CHANNELS,
               min(first_output + bundle_outputs, target.sizes.z));
}
