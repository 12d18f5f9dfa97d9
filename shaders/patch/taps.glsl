// From a window's corner to the tap that K has reached. With a halo, K counts only the window's
// rows.
ivec2 tap_of(int taps) {
    if (TAPS > 1) {
        return ivec2(0, taps * dilation.y);
    }
    int row = take(taps, window_width);
    return ivec2(taps, row) * dilation;
}
