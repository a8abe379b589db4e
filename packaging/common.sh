# shellcheck shell=bash disable=SC2034
# What the scripts share. Source it; it sets strict mode.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target_dir=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
# For what is slow to make and does not depend on our source: standard libraries and the Wine prefix.
cache=$(realpath -m "${TS_SOUND_CACHE:-$target_dir/cache}")
version=$(sed -n '0,/^version = /s/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
# Changes only if the C interface breaks.
soname=libts_sound.so.2
# Unlike the pc-windows-gnu targets, these import nothing that Windows 7 or Wine 8 lacks.
windows_targets=(i686-win7-windows-gnu x86_64-win7-windows-gnu)

# For builds that only show that something installs and links. They share their dependencies, and optimise nothing.
trial_dir=$target_dir/trial
trial_profile=(CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0)

fail() {
    echo "error: $*" >&2
    exit 1
}

# need PROGRAM:DEBIAN_PACKAGE...: stops, naming everything that is missing.
need() {
    local pair programs=() packages=()
    for pair; do
        command -v "${pair%%:*}" >/dev/null || { programs+=("${pair%%:*}") && packages+=("${pair#*:}"); }
    done
    ((${#programs[@]} == 0)) || fail "not found: ${programs[*]}. On Debian: apt-get install ${packages[*]}"
}

# mingw TARGET: the prefix of that target's tools.
mingw() {
    echo "${1%%-*}-w64-mingw32"
}

need_mingw() {
    need "$(mingw "$1")-gcc:gcc-mingw-w64-$(tr _ - <<<"${1%%-*}")-win32"
}

dll_exports() {
    llvm-readobj --coff-exports "$1" | sed -n 's/^ *Name: //p' | sort
}

# Prints the folder that holds the source of Rust's standard library.
rust_source() {
    local source=${RUST_SRC_PATH:-$(rustc --print sysroot)/lib/rustlib/src/rust/library}
    [[ -d $source/std ]] || fail "Rust's source is not in $source. Run 'rustup component add rust-src', or set RUST_SRC_PATH"
    echo "$source"
}

# use_flags FLAG...: adds flags for rustc, in the form that lets a path hold spaces.
use_flags() {
    local flag inherited=()
    [[ -v CARGO_ENCODED_RUSTFLAGS ]] || read -ra inherited <<<"${RUSTFLAGS:-}"
    for flag in "${inherited[@]}" "$@"; do
        export CARGO_ENCODED_RUSTFLAGS=${CARGO_ENCODED_RUSTFLAGS:+$CARGO_ENCODED_RUSTFLAGS$'\x1f'}$flag
    done
}

# sysroot_for TARGET: prints a folder with the standard library for that target, which the first call builds.
# -Zbuild-std would be shorter, but it leaves out the start-up objects that unwinding needs on 32-bit Windows.
sysroot_for() (
    target=$1
    sysroot=$cache/rust-$(rustc --version | cut -d' ' -f2)/$target
    lib=$sysroot/lib/rustlib/$target/lib
    echo "$sysroot"
    mkdir -p "$lib"
    exec >"$sysroot/lock"
    flock 1
    [[ ! -e $sysroot/complete ]] || exit 0

    source=$(rust_source)
    echo "Building Rust's standard library for $target in $sysroot" >&2
    export RUSTC_BOOTSTRAP=1
    if [[ $target == *-windows-gnu ]]; then
        for object in rsbegin rsend; do
            rustc --target "$target" --emit=obj -O -o "$lib/$object.o" "$source/rtstartup/$object.rs"
        done
    fi
    use_flags --sysroot "$sysroot" -Zforce-unstable-if-unmarked -Cembed-bitcode=yes "--remap-path-prefix=$source=library"
    cargo build --quiet --release --locked --manifest-path "$source/sysroot/Cargo.toml" \
        --features panic-unwind,backtrace --target "$target" --target-dir "$sysroot/build"
    cp "$sysroot/build/$target"/release/deps/*.{rlib,rmeta} "$lib"
    rm -r "$sysroot/build"
    touch "$sysroot/complete"
)

# cargo_for TARGET COMMAND [ARGUMENT...]: cargo on this project, for one of windows_targets or for "native".
cargo_for() {
    local target=$1 command=$2
    shift 2
    if [[ $target == native ]]; then
        cargo "$command" --target "$(triple native)" --locked --manifest-path "$root/Cargo.toml" "$@"
    else
        "$root/packaging/cross" "$target" "$command" --locked --manifest-path "$root/Cargo.toml" "$@"
    fi
}

triple() {
    if [[ $1 == native ]]; then rustc --print host-tuple; else echo "$1"; fi
}

# Keeps the builder's folders out of the panic messages in what we ship.
hide_local_paths() {
    local registry
    cargo fetch --quiet --locked --manifest-path "$root/Cargo.toml"
    for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
        use_flags "--remap-path-prefix=$registry=crates"
    done
}

# windows_7_flags TARGET: prints, one to a line, what rustc needs to link packaging/windows/windows_7.c ahead of all crates.
windows_7_flags() {
    local source=$root/packaging/windows/windows_7.c folder=$target_dir/$1 name
    # Cargo does not watch the library, so its name changes with its source.
    name=libwindows_7-$(cksum <"$source" | cut -d' ' -f1)
    mkdir -p "$folder"
    "$(mingw "$1")-gcc" -O2 -Wall -Wextra -Werror -c "$source" -o "$folder/$name.o"
    "$(mingw "$1")-ar" rcs "$folder/$name.a" "$folder/$name.o"
    printf '%s\n' "-Lnative=$folder" "-lstatic:+whole-archive,+verbatim=$name.a"
}

# has_version_resource FILE
has_version_resource() {
    strings -el "$1" | grep -xA1 FileVersion | grep -xF "$version"
    llvm-readobj --coff-resources "$1" | grep -F 'Type: VERSIONINFO'
}

# imports_only_what_windows_7_has FILE
imports_only_what_windows_7_has() {
    local imports
    imports=$(llvm-readobj --coff-imports "$1" | sed -nE 's/^ *(Name|Symbol): ([^ ]*).*/\2/p')
    grep -qix kernel32.dll <<<"$imports"
    if grep -i '\.dll$' <<<"$imports" |
        grep -vixE '(kernel32|ntdll|msvcrt|advapi32|userenv|ws2_32|ole32|oleaut32|propsys|rpcrt4|winmm)\.dll'; then return 1; fi
    # What Rust's crates most often want of a later kernel32.dll.
    if grep -xE 'GetSystemTimePreciseAsFileTime|SetThreadDescription|GetTempPath2W|CreateFile2' <<<"$imports"; then return 1; fi
    # What its standard library imports from Windows 8 and later, on other targets.
    if grep -xE 'WaitOnAddress|WakeByAddress(All|Single)|ProcessPrng' <<<"$imports"; then return 1; fi
}

passed=0 failed=0

# check NAME COMMAND...: runs one test, which stops at its first failing command. Its output is shown if it
# fails; otherwise only its lines that begin with "note:" are.
check() {
    local name=$1 log status
    shift
    log=$(mktemp)
    set +e
    (
        set -e
        "$@"
    ) >"$log" 2>&1 </dev/null
    status=$?
    set -e
    if ((status == 0)); then
        echo "ok      $name"
        sed -n 's/^note: /        /p' "$log"
        passed=$((passed + 1))
    else
        echo "FAILED  $name"
        sed 's/^/        /' "$log"
        failed=$((failed + 1))
    fi
    rm "$log"
}

summary() {
    echo "$passed passed, $failed failed"
    ((failed == 0))
}

# code_block PAGE LANGUAGE [N]: prints the Nth sample in that language, so that the manual's samples are tested.
code_block() {
    awk -v fence="\`\`\`$2" -v wanted="${3:-1}" '
        /^```/ { inside = $0 == fence && ++seen == wanted; next }
        inside
        END { exit seen < wanted }' "$1"
}
