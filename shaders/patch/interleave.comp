#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// From NCHW to 4c, for a multiple of 16 channels. A thread takes four pixels by sixteen channels.

#include "fast/geometry.glsl"
#include "include/bytes.glsl"
#include "include/dispatch.glsl"

// Neighbouring threads share this many quads of a pixel, so that loads and stores both fill
// sectors.
const uint QUADS_TOGETHER = 4;

layout(binding = 1, std430) writeonly buffer Target {
    ivec4 target_quads[];
};

layout(binding = 2, std430) readonly buffer Source {
    uint source_words[];
};

// A plane need not start on a word.
int load_run(uint first, uint count) {
    uint shift = first % 4 * 8;
    uint high = source_words[(first + count - 1) / 4];
    return int(source_words[first / 4] >> shift | high << 1 << (31 - shift));
}

void main() {
    uint plane = source.sizes.x * source.sizes.y;
    uint quads = source.sizes.z >> 4;
    uint runs = (plane + 3) / 4;
    uint slabs = (quads + QUADS_TOGETHER - 1) / QUADS_TOGETHER;
    uint run = thread_index() / QUADS_TOGETHER;
    uint pixel = run % runs * 4;
    uint quad = run / runs % slabs * QUADS_TOGETHER + thread_index() % QUADS_TOGETHER;
    uint image = run / runs / slabs;
    if (image >= source.sizes.w || quad >= quads) {
        return;
    }
    uint count = min(plane - pixel, 4);
    ivec4 words[4];
    [[unroll]] for (int word = 0; word < 4; word++) {
        uvec4 firsts = ((image * quads + quad) * 16 + word * 4 + uvec4(0, 1, 2, 3)) * plane + pixel;
        words[word] = transpose_bytes(ivec4(load_run(firsts.x, count), load_run(firsts.y, count),
                                            load_run(firsts.z, count), load_run(firsts.w, count)));
    }
    [[unroll]] for (int i = 0; i < 4; i++) {
        if (i < count) {
            target_quads[(image * plane + pixel + i) * quads + quad] =
                ivec4(words[0][i], words[1][i], words[2][i], words[3][i]);
        }
    }
}
