// Reading a row of the source. NARROW reads single elements through 8-bit and 16-bit storage.
// Without it each row starts at a multiple of four elements, unless UNALIGNED_FLOATS is defined.
#ifndef LINEAR_SOURCE_GLSL
#define LINEAR_SOURCE_GLSL

#include "include/bytes.glsl"
#include "linear/problem.glsl"

layout(binding = 2, std430) readonly buffer SourceWords {
    int source_words[];
};

#ifdef NARROW
layout(binding = 2, std430) readonly buffer SourceBytes {
    int8_t source_bytes[];
};
layout(binding = 2, std430) readonly buffer SourceHalves {
    float16_t source_halves[];
};
#else
layout(binding = 2, std430) readonly buffer SourcePairs {
    uvec2 source_pairs[];
};
layout(binding = 2, std430) readonly buffer SourceQuads {
    ivec4 source_quads[];
};
#endif

bvec4 within_depth(int column) {
    return lessThan(column + ivec4(0, 1, 2, 3), ivec4(depth));
}

// In a plain layout. Those past the end repeat the last.
ivec4 plain_indices(int row_start, int column) {
    return row_start + min(column + ivec4(0, 1, 2, 3), depth - 1);
}

int packed_index(int row_start, int column) {
    return row_start + column_offset(source, min(column, depth - 1));
}

// Four codes as int8. Those past the end hold any value.
int load_word(int row_start, int column) {
#ifdef NARROW
    ivec4 at = plain_indices(row_start, column);
    return source_flip ^ pack_bytes(ivec4(int(source_bytes[at.x]), int(source_bytes[at.y]),
                                          int(source_bytes[at.z]), int(source_bytes[at.w])));
#else
    return source_flip ^ source_words[packed_index(row_start, column) >> 2];
#endif
}

// Likewise sixteen.
ivec4 load_quad(int row_start, int column) {
#ifndef NARROW
    if (source_is_aligned) {
        return source_flip ^ source_quads[(row_start + min(column, depth - 1)) >> 4];
    }
#endif
    return ivec4(load_word(row_start, column), load_word(row_start, column + 4),
                 load_word(row_start, column + 8), load_word(row_start, column + 12));
}

float load_float(int index) {
    if (!source_is_half) {
        return intBitsToFloat(source_words[index]);
    }
#ifdef NARROW
    return float(source_halves[index]);
#else
    return unpackHalf2x16(uint(source_words[index >> 1]) >> 16 * (index & 1)).x;
#endif
}

// From a plain layout. Those past the end are 0.
vec4 gather_floats(int row_start, int column) {
    ivec4 at = plain_indices(row_start, column);
    vec4 values = vec4(load_float(at.x), load_float(at.y), load_float(at.z), load_float(at.w));
    return mix(vec4(0.0), values, within_depth(column));
}

vec4 unpack_halves(uvec2 pair) {
    return vec4(unpackHalf2x16(pair.x), unpackHalf2x16(pair.y));
}

// Four floats. Those past the end are 0. A padding lane may hold the bits of a NaN, and a compiler
// may assume that no float is one, so the lanes are masked while they are integers.
vec4 load_floats(int row_start, int column) {
#ifdef NARROW
    return gather_floats(row_start, column);
#else
#ifdef UNALIGNED_FLOATS
    if (!source_is_aligned) {
        return gather_floats(row_start, column);
    }
#endif
    int four = packed_index(row_start, column) >> 2;
    ivec4 kept = -ivec4(within_depth(column));
    if (source_is_half) {
        return unpack_halves(source_pairs[four] & uvec2((kept.xz & 0xFFFF) | (kept.yw << 16)));
    }
    return intBitsToFloat(source_quads[four] & kept);
#endif
}

#endif
