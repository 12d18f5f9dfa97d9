#version 450
#extension GL_GOOGLE_include_directive : require

// The second half of a transposed conv by GEMM. The source holds the int32 product of each input
// pixel with each tap of each filter, in NCHW. A thread sums those that land on 4 widths by 4
// channels. The source starts at the image of `first_row`.

#define TRANSPOSED
#define WITHOUT_WEIGHTS
#include "conv/tile.glsl"

#include "conv/epilogue.glsl"
#include "deconv/landing.glsl"

layout(binding = 2, std430) readonly buffer Products {
    int products[];
};

ivec4 sum_landed(ivec4 at) {
    Landing landing = find_landing(at.xy);
    int image = at.w - first_row / target.sizes.y;
    int filter_products = window.taps.x * window.taps.y * source.strides.z;
    ivec4 filters = min(at.z + ivec4(0, 1, 2, 3), target.sizes.z - 1) * filter_products;
    ivec4 sums = ivec4(0);
    ivec2 tap = has_taps(landing) ? landing.first_tap : window.taps;
    for (ivec2 from = landing.from; tap.y < window.taps.y; next_tap(landing, tap, from)) {
        ivec4 product = ivec4(from, tap.y * window.taps.x + tap.x, image);
        if (contains(source, product)) {
            ivec4 indices = filters + element_index(LAYOUT_NCHW, source, product);
            sums += ivec4(products[indices.x], products[indices.y], products[indices.z],
                          products[indices.w]);
        }
    }
    return sums;
}

void main() {
    ivec4 at;
    if (!find_tile(4, 4, at)) {
        return;
    }
    ivec4 sums[4];
    for (int i = 0; i < 4; i++) {
        sums[i] = at.x + i < target.sizes.x ? sum_landed(at + ivec4(i, 0, 0, 0)) : ivec4(0);
    }
    store_block(at, sums);
}
