#include "harness/os/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_WIDTH 80

int qc_terminal_width(void) {
    struct winsize window = {0};
    if (!isatty(STDERR_FILENO)) {
        return 0;
    }
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col ? window.ws_col : USUAL_WIDTH;
}
