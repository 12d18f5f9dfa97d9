#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require

// An implicit GEMM on cooperative matrices for large layers, from 4c in whole quads. With three
// TAPS, a run of pixels is staged once with its halo, and serves a whole row of the window.
// REAL_MATRICES requantizes and packs the sums as matrices.

#include "fast/finish.glsl"
#include "fast/stage.glsl"
#include "fast/tile.glsl"
#include "include/dispatch.glsl"

#include "fast/multiply_matrices.glsl"
#include "patch/load.glsl"
#include "patch/multiply.glsl"

#ifdef REAL_MATRICES
#include "patch/store_words.glsl"
#else
#include "fast/store_tile.glsl"
#endif

void main() {
    // Neighbouring workgroups take a band of pixel tiles with the same filters. The planner makes
    // that one tile or all of them, so that the larger operand is read from memory only once.
    int in_band = int(group_index());
    int tile_of_filters = take(in_band, bundle_tiles);
    int band = take(tile_of_filters, channel_tiles);
    Tile tile;
    tile.first_pixel = (band * bundle_tiles.value + in_band) * TILE_PIXELS;
    tile.first_filter = tile_of_filters * TILE_CHANNELS;
    if (pixel_position(tile.first_pixel).w >= source.sizes.w) {
        return;
    }
    begin_loads(tile);
    clear_sums();
    multiply_all_but_last();
#ifdef REAL_MATRICES
    // The registers that held the next step are free by now.
    fetch_factors(tile);
    multiply_last();
    store_words(tile);
#else
    multiply_last();
    store_tile(tile, tile.first_filter, target.sizes.z);
#endif
}
