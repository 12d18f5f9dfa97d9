// Tensors and their layouts. Positions, sizes and strides are ivec4(w, h, c, n).
#ifndef TENSOR_GLSL
#define TENSOR_GLSL

// The values of qc_layout.
const int LAYOUT_NCHW = 0;
const int LAYOUT_NHWC = 1;
const int LAYOUT_4W = 2;
const int LAYOUT_4C = 3;
const int LAYOUT_4C1W = 4;
const int LAYOUT_4W4C = 5;
const int LAYOUT_4H4W = 6;

layout(constant_id = 3) const int TARGET_LAYOUT = LAYOUT_4C;
layout(constant_id = 4) const int SOURCE_LAYOUT = LAYOUT_4C;

struct Tensor {
    ivec4 sizes;
    // Plain layouts: in elements. Packed layouts: in words, and from block to block along an axis
    // that is packed.
    ivec4 strides;
    float scale;
    float inverse_scale;
    int zero_point;
};

// Each is (width, height).
struct Window {
    ivec2 taps;
    ivec2 stride;
    ivec2 dilation;
    ivec2 pad;
};

layout(binding = 0, std140) uniform Metadata {
    Tensor target;
    Tensor source;
    Tensor other;
    Window window;
};

bool is_plain(int kind) {
    return kind == LAYOUT_NCHW || kind == LAYOUT_NHWC;
}

// Whether a word holds four channels. In the other packed layouts it holds four widths.
bool packs_channels(int kind) {
    return kind == LAYOUT_4C || kind == LAYOUT_4C1W || kind == LAYOUT_4W4C;
}

bool contains(Tensor tensor, ivec4 at) {
    return all(lessThan(uvec4(at), uvec4(tensor.sizes)));
}

// Of the word that holds an element, in a packed layout.
int word_index(int kind, Tensor tensor, ivec4 at) {
    ivec4 strides = tensor.strides;
    int image = at.w * strides.w;
    if (kind == LAYOUT_4W) {
        return image + at.z * strides.z + at.y * strides.y + (at.x >> 2);
    }
    if (kind == LAYOUT_4C) {
        return image + at.y * strides.y + at.x * strides.x + (at.z >> 2);
    }
    if (kind == LAYOUT_4C1W) {
        return image + at.y * strides.y + (at.z >> 2) * strides.z + at.x;
    }
    if (kind == LAYOUT_4W4C) {
        return image + at.y * strides.y + (at.x >> 2) * strides.x + (at.z >> 2) * 4 + (at.x & 3);
    }
    return image + at.z * strides.z + (at.y >> 2) * strides.y + (at.x >> 2) * 4 + (at.y & 3);
}

int element_index(int kind, Tensor tensor, ivec4 at) {
    if (is_plain(kind)) {
        ivec4 terms = at * tensor.strides;
        return terms.x + terms.y + terms.z + terms.w;
    }
    int lane = (packs_channels(kind) ? at.z : at.x) & 3;
    return word_index(kind, tensor, at) * 4 + lane;
}

// Of four neighbours along the channels or the width. One that would pass the end repeats the last.
ivec4 lane_indices(int kind, Tensor tensor, ivec4 at, bool along_channels) {
    ivec4 next = along_channels ? ivec4(0, 0, 1, 0) : ivec4(1, 0, 0, 0);
    ivec4 last = tensor.sizes - 1;
    return ivec4(element_index(kind, tensor, at), element_index(kind, tensor, min(at + next, last)),
                 element_index(kind, tensor, min(at + 2 * next, last)),
                 element_index(kind, tensor, min(at + 3 * next, last)));
}

// The quotient; the remainder stays in `rest`.
int take(inout uint rest, int stride) {
    uint quotient = rest / uint(stride);
    rest -= quotient * uint(stride);
    return int(quotient);
}

// The position of a plain layout's element, or of the first lane of a packed layout's word. It lies
// outside the tensor for a word of padding, and for an index past the end.
ivec4 position_of(int kind, Tensor tensor, uint index) {
    ivec4 strides = tensor.strides;
    int n = take(index, strides.w);
    if (kind == LAYOUT_NCHW || kind == LAYOUT_4W || kind == LAYOUT_4H4W) {
        int c = take(index, strides.z);
        int row = take(index, strides.y);
        int rest = int(index);
        if (kind == LAYOUT_4H4W) {
            return ivec4(rest & ~3, row * 4 + (rest & 3), c, n);
        }
        return ivec4(kind == LAYOUT_4W ? rest * 4 : rest, row, c, n);
    }
    int h = take(index, strides.y);
    int block = take(index, kind == LAYOUT_4C1W ? strides.z : strides.x);
    int rest = int(index);
    if (kind == LAYOUT_4C1W) {
        return ivec4(rest, h, block * 4, n);
    }
    if (kind == LAYOUT_4W4C) {
        return ivec4(block * 4 + (rest & 3), h, rest & ~3, n);
    }
    return ivec4(block, h, kind == LAYOUT_4C ? rest * 4 : rest, n);
}

#endif
