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

// Where element k of a window lies, with its row's offset in z; z is negative outside the source.
ivec3 locate_element(Tile tile, ivec3 corner, int k) {
    int outer = take(k, inner_depth);
    int tap = window_innermost ? k : outer;
    int channel = window_innermost ? outer : k;
    int tap_y = take(tap, window_width);
    ivec2 at = corner.xy + ivec2(tap, tap_y) * dilation;
    // Past the end of K the weights are 0, but a float that meets them must still be the padding:
    // an infinity would leave a NaN.
    bool exists = tap_y < window_height &&
                  channel < min(bundle_inputs, source.sizes.z - tile.first_input) &&
                  uint(at.y) < uint(source.sizes.y);
    int offset = corner.z + (tile.first_input + channel) * source.strides.z +
                 (at.y - corner.y) * source.strides.y;
    return ivec3(at, exists ? offset : -1);
}

// In the low bits; the others hold any value.
int load_element(ivec3 at) {
    if (at.z < 0 || uint(at.x) >= uint(source.sizes.x)) {
        return source.zero_word;
    }
    uint index = uint(at.z + at.x);
    return source_words[index / LANES] >> (index % LANES * LANE_BITS);
}

// The elements that LANES neighbouring pixels have under one tap.
int load_run(ivec3 at) {
    int word = source.zero_word;
    if (stride.x != 1) {
        [[dont_unroll]] for (int lane = 0; lane < LANES; lane++, at.x += stride.x) {
            word = bitfieldInsert(word, load_element(at), lane * LANE_BITS, LANE_BITS);
        }
        return word;
    }
    int first = max(at.x, 0);
    int count = min(at.x + LANES, source.sizes.x) - first;
    if (at.z >= 0 && count > 0) {
        uint index = uint(at.z + first);
        uint low = uint(source_words[index / LANES]);
        uint high = uint(source_words[(index + count - 1) / LANES]);
        uint shift = index % LANES * LANE_BITS;
        uint run = (low >> shift) | (high << 1 << (31 - shift));
        word = bitfieldInsert(word, int(run), (first - at.x) * LANE_BITS, count * LANE_BITS);
    }
    return word;
}

// One word of K for each pixel of a run.
ivec4 load_words(Tile tile, ivec3 corner, int first_k) {
    ivec4 by_k = ivec4(0);
    [[unroll]] for (int lane = 0; lane < LANES; lane++) {
        ivec3 at = locate_element(tile, corner, first_k + lane);
        by_k[lane] = ALONG_WIDTH ? load_run(at) : load_element(at);
    }
    if (LANES == 4) {
        return ALONG_WIDTH ? transpose_bytes(by_k) : ivec4(pack_bytes(by_k));
    }
    return ivec4(bitfieldInsert(by_k.x, by_k.y, 16, 16),
                 bitfieldInsert(by_k.y, by_k.x >> 16, 0, 16), 0, 0);
}

// Nothing is loaded ahead: there are too many small loads to keep in registers.
void begin_pixels() {
}

void fetch_pixels(Tile tile, int first_quad) {
}

void stage_pixels(Tile tile, int first_quad) {
    for (uint item = gl_LocalInvocationID.x; item < RUNS * STEP_QUADS; item += THREADS) {
        int row = int(item % RUNS) * RUN_PIXELS;
        int column = int(item / RUNS);
        ivec3 corner = windows[row].xyz;
        ivec4 quads[RUN_PIXELS];
        [[unroll]] for (int i = 0; i < RUN_PIXELS; i++) {
            quads[i] = ivec4(0);
        }
        for (int word = 0; word < 4; word++) {
            ivec4 words = load_words(tile, corner, ((first_quad + column) * 4 + word) * LANES);
            [[unroll]] for (int i = 0; i < RUN_PIXELS; i++) {
                quads[i] = ivec4(quads[i].yzw, words[i]);
            }
        }
        [[unroll]] for (int i = 0; i < RUN_PIXELS; i++) {
            stage_quad(row + i, column, quads[i]);
        }
    }
}
