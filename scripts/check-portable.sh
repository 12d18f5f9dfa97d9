#!/usr/bin/env bash
# Compiles every source with clang, and the program's against musl's headers, with warnings as
# errors. It links nothing. Run scripts/test.sh first: the commands are those of that build.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

is_debian || fail "this check takes its compilers from Debian"
need_packages clang musl-tools linux-libc-dev
cd "$root/build"

# compile COMPILER TARGET...
compile() {
    local compiler=$1 commands
    shift
    commands=$(ninja -t commands "$@" | sed -nE \
        "s|^(ccache )?[^ ]+ (.*) -MD .* -c (.*\\.c\"?)\$|$compiler \\2 -Werror -fsyntax-only \\3|p")
    [ -n "$commands" ] || fail "build/ has no compile commands"
    say "$(wc -l <<<"$commands") files with ${compiler%% *}"
    xargs --delimiter '\n' --max-args 1 --max-procs "$(nproc)" sh -c <<<"$commands"
}

# Of /usr/include, musl may see only what is not glibc's.
headers=$(mktemp -d)
trap 'rm -rf "$headers"' EXIT
ln -s /usr/include/{jansson*.h,pcre2.h,volk.[ch],vulkan,vk_video,spirv,linux,asm-generic} \
    "/usr/include/$(cc -dumpmachine)/asm" "$headers"

compile clang all
compile "musl-gcc -idirafter $headers" qconform qc_replay
