#include "ref/depth.h"

size_t qc_depth_length(qc_depth_order order, size_t channels, size_t taps) {
    return order == QC_DEPTH_PADDED_TAPS ? taps * qc_round_up(channels, 4)
                                         : qc_round_up(taps * channels, 4);
}

size_t qc_depth_index(qc_depth_order order, size_t channels, size_t taps, size_t channel,
                      size_t tap) {
    if (order == QC_DEPTH_WINDOW_INNERMOST) {
        return channel * taps + tap;
    }
    return tap * (order == QC_DEPTH_PADDED_TAPS ? qc_round_up(channels, 4) : channels) + channel;
}
