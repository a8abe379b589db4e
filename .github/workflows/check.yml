# The quick check on Linux, and a build and test with MSVC. `.ci/run` is the full check.
name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: make check

  msvc:
    runs-on: windows-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      # The fixtures are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target i686-pc-windows-msvc
      - name: Build the library and the plug-in
        run: cargo build --locked --workspace --features device --target i686-pc-windows-msvc
      - name: Run the Rust tests
        run: cargo test --locked --workspace --features cli --target i686-pc-windows-msvc
      - name: Play a sound from C, through CMake
        run: |
          cmake -S c_tests/packages -B target/cmake -A Win32 -DTS_SOUND_PROFILE=dev
          cmake --build target/cmake --config Release
          target/cmake/Release/game.exe
