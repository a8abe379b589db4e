# shellcheck shell=bash disable=SC2154
# A private Wine whose sound goes to a private PulseAudio server, which plays into nothing. Source it after common.sh.
need wine:wine wineserver:wine pulseaudio:pulseaudio parec:pulseaudio-utils

export WINEPREFIX=$target_dir/wine WINEDEBUG=-all,err+module WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
unset DISPLAY WAYLAND_DISPLAY

# wait_for COMMAND...: for up to two minutes, as the machine may be busy.
wait_for() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

# Sets $work to a folder that is removed, as the servers are stopped, when the script ends.
start_wine() {
    work=$(mktemp -d)
    servers=()
    # On an interrupt, unlike a plain kill, wineserver takes Wine's own services with it.
    trap 'kill -INT "${servers[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

    export PULSE_SERVER=unix:$work/pulse.socket PULSE_COOKIE=$work/pulse.cookie
    HOME=$work XDG_RUNTIME_DIR=$work pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no \
        -L "module-null-sink sink_name=nothing rate=48000 channels=2 format=s16le norewinds=1" \
        -L "module-native-protocol-unix socket=$work/pulse.socket auth-anonymous=1" >"$work/pulse.log" 2>&1 &
    servers+=($!)
    wait_for test -S "$work/pulse.socket"

    mkdir -p "$WINEPREFIX"
    wineserver -w
    wineserver -f -p >"$work/wineserver.log" 2>&1 &
    servers+=($!)
    wait_for wineserver -k0
    timeout 600 wine wineboot >"$work/wineboot.log" 2>&1 || fail "Wine does not start: $(<"$work/wineboot.log")"
    [[ -e $WINEPREFIX/drive_c/windows/syswow64/kernel32.dll ]] ||
        fail "Wine cannot run both 32-bit and 64-bit programs. On Debian: dpkg --add-architecture i386;" \
            "apt-get update; apt-get install wine32:i386 wine64; rm -r $WINEPREFIX"
}

windows() {
    timeout 600 wine "$@"
}
