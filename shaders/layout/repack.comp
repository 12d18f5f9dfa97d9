#version 450
#extension GL_GOOGLE_include_directive : require

// One packed layout to another, one word a thread.

#include "include/dispatch.glsl"
#include "include/source.glsl"
#include "include/target.glsl"

void main() {
    uint word = thread_index();
    ivec4 at = position_of(TARGET_LAYOUT, target, word);
    if (contains(target, at)) {
        target_words[word] = pack_bytes(source_lanes(at, packs_channels(TARGET_LAYOUT)));
    }
}
