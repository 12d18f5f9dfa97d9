// Packed weights as floats, for activations that are floats. An ivec4 holds one word of each of
// four filters.

#include "linear/constants.glsl"

layout(constant_id = 4) const int BITS = 4;

const int WORD_WEIGHTS = 32 / BITS;

int depth_words() {
    return divide_up(depth, WORD_WEIGHTS);
}

ivec4 load_weight_words(int first_filter, int word) {
    return constants[(first_filter >> 2) * depth_quads * (16 / WORD_WEIGHTS) + word];
}

// One of each word's codes, less its zero point. Under the right exponent a masked code is a float
// already, which spares a conversion. `precise` keeps the exact difference from being regrouped.
vec4 weight_steps(ivec4 words, int weight, int mask, ivec4 zero_points) {
    int position = 8 * (weight & 3) + (weight & 4);
    int shift = position & 15;
    int exponent = (127 + 23 - shift) << 23;
    ivec4 codes = (words >> (position & 16)) & (mask << shift);
    precise vec4 steps =
        intBitsToFloat(exponent | codes) - intBitsToFloat(exponent + (zero_points << shift));
    return steps;
}

// The activations that meet one word of weights. Bytes use only the first half.
struct Activations {
    vec4 halves[2];
    float sum;
};

Activations load_activations(int row_start, int word) {
    Activations loaded;
    loaded.halves[0] = load_floats(row_start, word * WORD_WEIGHTS);
    loaded.halves[1] = BITS == 4 ? load_floats(row_start, word * WORD_WEIGHTS + 4) : vec4(0.0);
    vec4 pairs = loaded.halves[0] + loaded.halves[1];
    loaded.sum = pairs.x + pairs.y + pairs.z + pairs.w;
    return loaded;
}

vec4 word_products(Activations inputs, ivec4 words, Group group) {
    vec4 products = vec4(0.0);
    [[unroll]] for (int i = 0; i < WORD_WEIGHTS; i++) {
        products += weight_steps(words, i, (1 << BITS) - 1, group.zero_points) *
                    inputs.halves[i >> 2][i & 3];
    }
    return products * group.scales + inputs.sum * group.offsets;
}
