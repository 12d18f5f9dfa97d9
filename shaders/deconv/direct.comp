#version 450
#extension GL_GOOGLE_include_directive : require

// A transposed conv as one small conv for each phase of the stride. A thread has 4 channels of 4
// widths that lie a stride apart, and so meet the same taps. The channel table has the sums of just
// those taps' weights, once for each first tap.

#define TRANSPOSED
#include "conv/tile.glsl"

#include "conv/epilogue.glsl"
#include "conv/taps.glsl"
#include "deconv/landing.glsl"

// Those of the target's widths that have the phase of `x`, from `x` on.
int widths_from(int x) {
    return (target.sizes.x - x + window.stride.x - 1) / window.stride.x;
}

bool find_strided_tile(out ivec4 at) {
    int channel_tiles = (target.sizes.z + 3) >> 2;
    int phases = min(window.stride.x, target.sizes.x);
    int phase_tiles = (widths_from(0) + 3) >> 2;
    uint rest = thread_index();
    int row = take(rest, phases * phase_tiles * channel_tiles);
    at.x = take(rest, phase_tiles * channel_tiles);
    at.x += take(rest, channel_tiles) * 4 * window.stride.x;
    at.z = int(rest) * 4;
    at.w = row / target.sizes.y;
    at.y = row - at.w * target.sizes.y;
    return row < end_row && at.x < target.sizes.x;
}

Channels channels_under(Landing landing, int channel) {
    int first_taps = min(tap_step.x, window.taps.x);
    int phase = has_taps(landing) ? landing.first_tap.y * first_taps + landing.first_tap.x : 0;
    Channels channels = channel_table[phase * ((target.sizes.z + 3) >> 2) + (channel >> 2)];
    if (!has_taps(landing)) {
        channels.weight_sums = ivec4(0);
    }
    return channels;
}

void main() {
    ivec4 at;
    if (!find_strided_tile(at)) {
        return;
    }
    Landing landing = find_landing(at.xy);
    int tap_words = (group_inputs + 3) >> 2;
    ivec4 sums[4] = {ivec4(0), ivec4(0), ivec4(0), ivec4(0)};
    int last_group = has_taps(landing) ? group_of(at.z + 3) : -1;
    for (int group = group_of(at.z); group <= last_group; group++) {
        ivec4 mask = group_mask(at.z, group);
        // One loop, not three: some drivers limit the iterations of all loops together.
        ivec2 tap = landing.first_tap;
        ivec2 from = landing.from;
        int k = 0;
        while (tap.y < window.taps.y) {
            ivec4 weights =
                load_weights(at.z, (tap.y * window.taps.x + tap.x) * tap_words + k) & mask;
            for (int i = 0; i < 4; i++) {
                int word = load_tap(ivec4(from.x + i, from.y, group * group_inputs + k * 4, at.w));
                sums[i] = add_dots(sums[i], ivec4(word), weights);
            }
            if (++k == tap_words) {
                k = 0;
                next_tap(landing, tap, from);
            }
        }
    }
    Channels channels = channels_under(landing, at.z);
    int widths = widths_from(at.x);
    for (int i = 0; i < 4; i++) {
        if (i < widths) {
            store_position(at + ivec4(i * window.stride.x, 0, 0, 0), sums[i], channels);
        }
    }
}
