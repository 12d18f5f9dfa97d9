#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_16bit_storage : require

// The patch kernel for fp16 NCHW. Elements become fp32 once, on their way into shared memory, which
// has a row of pixels and a row of filters for each channel of a step. With three TAPS, a thread's
// run of pixels serves a whole row of the window from registers. K runs through the channels, which
// are whole steps, and then through the other taps.

#define FLOATS
#include "fast/finish.glsl"
#include "fast/tile.glsl"
#include "include/dispatch.glsl"

// A thread stages one pixel, so this is the number of threads too.
layout(constant_id = 3) const int TILE_PIXELS = 128;
layout(constant_id = 4) const int TAPS = 1;
layout(constant_id = 5) const int STEP = 16;
layout(constant_id = 6) const bool ROLLED = false;

#include "patch/taps.glsl"
#include "patch/trips.glsl"

// A thread multiplies four pixels by two fours of channels.
const int TILE_CHANNELS = 32;
const int TILE_FOURS = TILE_CHANNELS / 4;
const int THREAD_FOURS = 2;

const int STEP_FOURS = STEP * TAPS * TILE_FOURS;
const int FILTER_TURNS = (STEP_FOURS + TILE_PIXELS - 1) / TILE_PIXELS;

layout(binding = 2, std430) readonly buffer Source {
    float16_t source_halves[];
};

// By tile, K, tap and filter.
layout(binding = 3, std430) readonly buffer Filters {
    f16vec4 filter_fours[];
};

shared vec4 staged_pixels[STEP][TILE_PIXELS / 4 + 1];
shared vec4 staged_filters[STEP_FOURS];

vec4 sums[4 * THREAD_FOURS];

// The thread's pixel in each channel, and then its element of the halo.
float next_elements[STEP + 1];
vec4 next_filters[FILTER_TURNS];

// The first threads each stage one of the halo's two pixels in one channel.
bool stages_halo() {
    return TAPS > 1 && gl_LocalInvocationID.x < 2 * STEP;
}

// `own` and `halo` are the corners of those pixels' windows.
void fetch_step(Tile tile, ivec3 own, ivec3 halo, int k) {
    int thread = int(gl_LocalInvocationID.x);
    int channel = k;
    ivec2 tap = tap_of(take(channel, inner_depth));
    int offset = channel * source.strides.z + tap.y * source.strides.y + tap.x;
    [[unroll]] for (int i = 0; i < STEP; i++) {
        next_elements[i] = 0.0;
        if (in_image(own.xy + tap)) {
            next_elements[i] = float(source_halves[own.z + own.x + offset + i * source.strides.z]);
        }
    }
    next_elements[STEP] = 0.0;
    if (stages_halo() && in_image(halo.xy + tap)) {
        next_elements[STEP] =
            float(source_halves[halo.z + halo.x + offset + (thread >> 1) * source.strides.z]);
    }
    int first = (tile.first_filter / 4 * depth_quads + k * TILE_FOURS) * TAPS;
    [[unroll]] for (int turn = 0; turn < FILTER_TURNS; turn++) {
        int four = min(thread + turn * TILE_PIXELS, STEP_FOURS - 1);
        next_filters[turn] = vec4(filter_fours[first + four]);
    }
}

void stage_step() {
    uint thread = gl_LocalInvocationID.x;
    [[unroll]] for (int i = 0; i < STEP; i++) {
        staged_pixels[i][thread / 4][thread % 4] = next_elements[i];
    }
    if (stages_halo()) {
        staged_pixels[thread / 2][TILE_PIXELS / 4][thread % 2] = next_elements[STEP];
    }
    [[unroll]] for (int turn = 0; turn < FILTER_TURNS; turn++) {
        if (thread + turn * TILE_PIXELS < STEP_FOURS) {
            staged_filters[thread + turn * TILE_PIXELS] = next_filters[turn];
        }
    }
}

void multiply_step(uint run, uint first_four) {
    [[unroll]] for (int row = 0; row < trips(STEP); row++) {
        vec4 first = staged_pixels[row][run];
        vec2 rest = TAPS > 1 ? staged_pixels[row][run + 1].xy : vec2(0.0);
        float pixels[6] = {first.x, first.y, first.z, first.w, rest.x, rest.y};
        [[unroll]] for (int i = 0; i < TAPS * THREAD_FOURS; i++) {
            int tap = i / THREAD_FOURS;
            int four = i % THREAD_FOURS;
            vec4 weights = staged_filters[(row * TAPS + tap) * TILE_FOURS + four * 4 + first_four];
            [[unroll]] for (int pixel = 0; pixel < 4; pixel++) {
                sums[pixel * THREAD_FOURS + four] += weights * pixels[pixel + tap];
            }
        }
    }
}

void main() {
    int rest = int(group_index());
    Tile tile;
    tile.first_pixel = take(rest, channel_tiles) * TILE_PIXELS;
    tile.first_filter = rest * TILE_CHANNELS;

    // Neighbouring threads differ in only one operand, so that pairs of them share each load.
    uint thread = gl_LocalInvocationID.x;
    uint run = thread / 8 * 2 + thread % 2;
    uint first_four = thread / 2 % 4;

    ivec3 own = window_of(tile, int(thread));
    ivec3 halo = window_of(tile, TILE_PIXELS + int(thread % 2));
    fetch_step(tile, own, halo, 0);
    [[unroll]] for (int i = 0; i < 4 * THREAD_FOURS; i++) {
        sums[i] = vec4(0.0);
    }
    [[dont_unroll]] for (int k = 0; k < depth_quads; k += STEP) {
        stage_step();
        barrier();
        fetch_step(tile, own, halo, min(k + STEP, depth_quads - STEP));
        multiply_step(run, first_four);
        barrier();
    }
    [[unroll]] for (int i = 0; i < 4 * THREAD_FOURS; i++) {
        ivec4 at = pixel_position(tile.first_pixel + 4 * int(run) + i / THREAD_FOURS);
        int channel = tile.first_filter + 4 * (i % THREAD_FOURS * 4 + int(first_four));
        if (at.x < target.sizes.x && at.w < target.sizes.w) {
            store_accumulators(pixel_offset(target, at), channel, target.sizes.z,
                               floatBitsToInt(sums[i]));
        }
    }
}
