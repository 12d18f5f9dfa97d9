// From sums of raw products to the target. A target in NCHW takes the int32 accumulators.
// With STRICT, the float steps keep their order and are not fused.

#include "include/bytes.glsl"
#include "include/quantize.glsl"
#include "include/target.glsl"
#include "include/tensor.glsl"

#ifdef STRICT
#define ORDERED precise
#else
#define ORDERED
#endif

// Of four output channels.
struct Channels {
    vec4 weight_scales;
    vec4 biases;
    ivec4 weight_sums;
};

#ifdef WITHOUT_WEIGHTS
#define TABLE_BINDING 3
#else
#define TABLE_BINDING 4
#endif

layout(binding = TABLE_BINDING, std430) readonly buffer ChannelTable {
    Channels channel_table[];
};

// Padding was read as the zero point too, so every weight has met it once.
ivec4 accumulators_of(ivec4 sums, Channels channels) {
    return sums - source.zero_point * channels.weight_sums;
}

int requantize(ivec4 sums, Channels channels) {
    vec4 accumulators = vec4(accumulators_of(sums, channels));
    vec4 real = accumulators * source.scale * channels.weight_scales + channels.biases;
    if (relu) {
        real = max(real, 0.0);
    }
    ORDERED vec4 steps = real * target.inverse_scale;
    return pack_bytes(quantize(steps, target.zero_point));
}

// Four channels of one position, to a target that does not pack widths.
void store_position(ivec4 at, ivec4 sums, Channels channels) {
    if (TARGET_LAYOUT != LAYOUT_NCHW) {
        target_words[word_index(TARGET_LAYOUT, target, at)] = requantize(sums, channels);
        return;
    }
    ivec4 accumulators = accumulators_of(sums, channels);
    int first = element_index(LAYOUT_NCHW, target, at);
    for (int i = 0; i < 4; i++) {
        if (at.z + i < target.sizes.z) {
            target_words[first + i * target.strides.z] = accumulators[i];
        }
    }
}

// Four widths by four channels.
void store_block(ivec4 at, ivec4 sums[4]) {
    Channels channels = channel_table[at.z >> 2];
    if (TARGET_LAYOUT == LAYOUT_NCHW || packs_channels(TARGET_LAYOUT)) {
        for (int i = 0; i < 4; i++) {
            if (at.x + i < target.sizes.x) {
                store_position(at + ivec4(i, 0, 0, 0), sums[i], channels);
            }
        }
        return;
    }
    ivec4 rows =
        transpose_bytes(ivec4(requantize(sums[0], channels), requantize(sums[1], channels),
                              requantize(sums[2], channels), requantize(sums[3], channels)));
    for (int i = 0; i < 4; i++) {
        if (at.z + i < target.sizes.z) {
            target_words[word_index(TARGET_LAYOUT, target, at + ivec4(0, 0, i, 0))] = rows[i];
        }
    }
}
