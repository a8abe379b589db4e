# make demo       play a skirmish from C into target/skirmish.wav; GAME=folder uses a game's sounds, MIXER=1 the mixer
# make check      run this before a commit: lint, the tests and the ABI guard; it installs nothing
# make test       the Rust tests and the C harnesses; TEST_FEATURES=playback adds the sound card's tests
# make lint       rustfmt and clippy
# make header     generate include/ts_sound.h again, after a change in src/ffi
# make doc        the Rust reference, in target/doc
# make bench      speed, compared with OpenAL Soft (needs libopenal-dev)
# make build      the release libraries, in target/stage/native; FEATURES=device adds the sound card
# make install    headers, libraries, pkg-config and CMake files, into $DESTDIR$PREFIX
# make plugin     the plug-in for the game, as target/plugin/dsound.dll
# make test-game  the plug-in in the real game, under Wine; GAME=folder says where the game is
# make dist       the release archives, in target/dist
# make help       this list
#
# Slower tests are the scripts in tests/suites. .ci/run installs their tools and runs them.

CARGO ?= cargo
export TEST_FEATURES ?= cli
TARGET_DIR = $(or $(CARGO_TARGET_DIR),target)
STAGE = $(TARGET_DIR)/stage/native

.PHONY: help
help:
	@sed -nE '/^$$/q; s/^# ?//p' Makefile

.PHONY: check
check: lint test
	@if command -v clang >/dev/null; then c_tests/abi/guard check; else echo "SKIPPED: the ABI guard needs clang"; fi

.PHONY: test
test:
	$(CARGO) test --locked --workspace --features $(TEST_FEATURES)

.PHONY: lint
lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --features $(TEST_FEATURES) -- -D warnings

.PHONY: doc
doc:
	RUSTDOCFLAGS="-D warnings" $(CARGO) doc --locked --workspace --features $(TEST_FEATURES) --no-deps

.PHONY: header
header:
	TS_SOUND_WRITE_HEADER=1 $(CARGO) test --locked --test header

.PHONY: bench
bench: build
	mkdir -p target
	$(CC) -std=gnu99 -O2 -Wall -Wextra -Werror -Iinclude benches/*.c -o target/bench "$(STAGE)/lib/libts_sound.so" -lopenal -lm
	@LD_LIBRARY_PATH="$(STAGE)/lib" target/bench
	@printf '%-58s %9d KiB\n' 'the stripped library' $$(($$(wc -c <"$(STAGE)/lib/libts_sound.so") / 1024))

.PHONY: demo
demo:
	$(CARGO) build --locked --lib
	mkdir -p target/skirmish
	cp examples/skirmish/*.INI target/skirmish/
	$(CC) -std=c99 -O2 -Wall -Wextra -Werror -Iinclude examples/skirmish/*.c \
		"$(TARGET_DIR)/debug/libts_sound.a" -lm -ldl -pthread -o target/skirmish-demo
	@target/skirmish-demo $(if $(MIXER),--mixer) $(if $(GAME),"$(GAME)")

.PHONY: build
build:
	packaging/stage

# A file target, so that `make build && sudo make install` does not run cargo as root.
STAGED = $(STAGE)/lib/pkgconfig/ts_sound.pc
$(STAGED): Cargo.toml Cargo.lock $(shell find src crates include packaging -type f)
	packaging/stage

.PHONY: install
install: $(STAGED)
	packaging/install

.PHONY: plugin
plugin:
	packaging/plugin

.PHONY: test-game
test-game:
	tests/suites/game $(if $(GAME),"$(GAME)")

.PHONY: dist
dist:
	packaging/dist
	packaging/dist-plugin
