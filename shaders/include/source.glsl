// Reading an int8 source.
#ifndef SOURCE_GLSL
#define SOURCE_GLSL

#include "include/bytes.glsl"
#include "include/tensor.glsl"

layout(binding = 2, std430) readonly buffer Source {
    int source_words[];
};

int source_element(ivec4 at) {
    int index = element_index(SOURCE_LAYOUT, source, at);
    return BYTE_AT(source_words, index);
}

// Four neighbours from a multiple of 4 on. Lanes past the end hold any value.
ivec4 source_lanes(ivec4 at, bool along_channels) {
    if (!is_plain(SOURCE_LAYOUT) && packs_channels(SOURCE_LAYOUT) == along_channels) {
        return unpack_bytes(source_words[word_index(SOURCE_LAYOUT, source, at)]);
    }
    ivec4 indices = lane_indices(SOURCE_LAYOUT, source, at, along_channels);
    return BYTES_AT(source_words, indices);
}

// Four channels from any channel on, as a word. Lanes past the end hold any value. The buffer
// starts `origin` words into the tensor.
int source_channels(ivec4 at, int origin) {
    if (!packs_channels(SOURCE_LAYOUT)) {
        return pack_bytes(source_lanes(at, true));
    }
    int word = source_words[word_index(SOURCE_LAYOUT, source, at) - origin];
    int skipped = at.z & 3;
    if (skipped != 0) {
        at.z = min(at.z + 4, source.sizes.z - 1);
        int next = source_words[word_index(SOURCE_LAYOUT, source, at) - origin];
        word = funnel_shift(word, next, skipped);
    }
    return word;
}

#endif
