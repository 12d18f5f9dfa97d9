// Pixels from NCHW: int8, or with FLOATS fp16. K is in the filters' order, and is not contiguous in
// the source, so a thread either gathers one pixel's elements along K, or loads words along the
// width and transposes them.

layout(constant_id = 15) const bool ALONG_WIDTH = false;

layout(binding = 2, std430) readonly buffer Source {
    int source_words[];
};

#ifdef FLOATS
const int LANES = 2;
#else
const int LANES = 4;
#endif
const int LANE_BITS = 32 / LANES;

// Along the width, the planner pads rows to whole runs.
const int RUN_PIXELS = 1 + int(ALONG_WIDTH) * (LANES - 1);
const int RUNS = TILE_PIXELS / RUN_PIXELS;

// For each element of the step: x and y from the window's corner, and the offset of its row from
// the corner's. An element past the end of K lies far outside the image.
shared ivec4 step_elements[STEP_QUADS * 4 * LANES];

const int FAR_OUTSIDE = 1 << 30;

// There are too many small loads to hold in registers, so only their places are found ahead.
void fetch_pixels(Tile tile, int first_quad) {
    for (uint i = gl_LocalInvocationID.x; i < STEP_QUADS * 4 * LANES; i += THREADS) {
        int inner = first_quad * 4 * LANES + int(i);
        int outer = take(inner, inner_depth);
        int tap = window_innermost ? inner : outer;
        int channel = window_innermost ? outer : inner;
        int tap_y = take(tap, window_width);
        ivec2 from_corner = ivec2(tap, tap_y) * dilation;
        int offset =
            (tile.first_input + channel) * source.strides.z + from_corner.y * source.strides.y;
        bool exists = tap_y < window_height &&
                      channel < min(bundle_inputs, source.sizes.z - tile.first_input);
        step_elements[i] = ivec4(from_corner.x, exists ? from_corner.y : FAR_OUTSIDE, offset, 0);
    }
}

void begin_pixels(Tile tile) {
    fetch_pixels(tile, 0);
    barrier();
}

// In the low bits; the others hold any value. `at` is x, y and the offset of the row.
int load_element(ivec3 at) {
    uint index = uint(at.z + at.x);
    int word = source.zero_word;
    if (in_image(at.xy)) {
        word = source_words[index / LANES];
    }
    return word >> (index % LANES * LANE_BITS);
}

// The elements that LANES neighbouring pixels have under one tap, where the stride is 1.
int load_run(ivec3 at) {
    int first = max(at.x, 0);
    int count = min(at.x + LANES, source.sizes.x) - first;
    bool exists = count > 0 && uint(at.y) < uint(source.sizes.y);
    uint index = uint(at.z + first);
    uint low = uint(source_words[exists ? index / LANES : 0]);
    uint high = uint(source_words[exists ? (index + count - 1) / LANES : 0]);
    uint shift = index % LANES * LANE_BITS;
    int run = int((low >> shift) | (high << 1 << (31 - shift)));
    ivec2 field = exists ? ivec2(first - at.x, count) * LANE_BITS : ivec2(0);
    return bitfieldInsert(source.zero_word, run, field.x, field.y);
}

int gather_run(ivec3 at) {
    int word = 0;
    [[dont_unroll]] for (int lane = 0; lane < LANES; lane++, at.x += stride.x) {
        word = bitfieldInsert(word, load_element(at), lane * LANE_BITS, LANE_BITS);
    }
    return word;
}

// One word of K for each pixel of a run.
ivec4 load_words(ivec3 corner, int first_element) {
    ivec4 by_k = ivec4(0);
    if (ALONG_WIDTH && stride.x != 1) {
        [[dont_unroll]] for (int lane = LANES - 1; lane >= 0; lane--) {
            by_k = ivec4(gather_run(corner + step_elements[first_element + lane].xyz), by_k.xyz);
        }
    } else {
        [[unroll]] for (int lane = 0; lane < LANES; lane++) {
            ivec3 at = corner + step_elements[first_element + lane].xyz;
            by_k[lane] = ALONG_WIDTH ? load_run(at) : load_element(at);
        }
    }
    if (LANES == 4) {
        return ALONG_WIDTH ? transpose_bytes(by_k) : ivec4(pack_bytes(by_k));
    }
    return ivec4(bitfieldInsert(by_k.x, by_k.y, 16, 16),
                 bitfieldInsert(by_k.y, by_k.x >> 16, 0, 16), 0, 0);
}

void stage_pixels(Tile tile) {
    for (uint item = gl_LocalInvocationID.x; item < RUNS * STEP_QUADS; item += THREADS) {
        int row = int(item % RUNS) * RUN_PIXELS;
        int column = int(item / RUNS);
        ivec3 corner = window_of(tile, row);
        ivec4 quads[RUN_PIXELS];
        [[unroll]] for (int i = 0; i < RUN_PIXELS; i++) {
            quads[i] = ivec4(0);
        }
        for (int word = 0; word < 4; word++) {
            ivec4 words = load_words(corner, (column * 4 + word) * LANES);
            [[unroll]] for (int i = 0; i < RUN_PIXELS; i++) {
                quads[i] = ivec4(quads[i].yzw, words[i]);
            }
        }
        [[unroll]] for (int i = 0; i < RUN_PIXELS; i++) {
            stage_quad(row + i, column, quads[i]);
        }
    }
}
