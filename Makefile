# make demo           play a skirmish from C into target/skirmish.wav; GAME=folder plays a game's sounds, MIXER=1 mixes them
# make test           the Rust tests and the C harnesses
# make test-playback  `make test`, and the sound card's tests on stand-ins for it (needs libasound2-dev and pulseaudio)
# make test-report    the page of `ts-sound report`, in Chromium (needs chromium and npm)
# make test-released  the tests of release 0.1.0, unchanged, against today's code
# make test-soak      twenty-four simulated hours of battle, on both outputs
# make test-memory    the C harnesses under ASan and UBSan, and under valgrind
# make lint           rustfmt and clippy
# make doc            the Rust reference, in target/doc; a warning is an error
# make bench          speed, beside OpenAL Soft (needs libopenal-dev)
# make header         write include/ts_sound.h again, after a change in src/ffi
# make build          the release libraries, in target/stage/native; FEATURES=device adds the sound card
# make install        headers, libraries, pkg-config and CMake files, into $DESTDIR$PREFIX
# make plugin         the plug-in for the game, as target/plugin/dsound.dll
# make dist           archives for Linux and Windows, and the plug-in's, in target/dist
# make test-plugin    the plug-in under Wine, in a stand-in for the game
# make test-game      the plug-in in the real game under Wine; GAME=folder says where that is
# make test-windows   the DLLs under Wine, with recordings of DirectSound
# make test-packages  a program built from each kind of package
# make test-cmake     the Rust target that CMake picks for each kind of compiler
# make test-arm       the mixing kernels for 64-bit Arm, under QEMU
# make test-abi       the C interface against its baselines
# make abi-baseline   rewrite those baselines from the header
# make help           this list

CARGO ?= cargo
export TEST_FEATURES ?= cli
STAGE = $(or $(CARGO_TARGET_DIR),target)/stage/native

.PHONY: help
help:
	@sed -n '/^$$/q; s/^# //p' Makefile

.PHONY: test
test:
	$(CARGO) test --locked --workspace --features $(TEST_FEATURES)

.PHONY: test-playback
test-playback:
	$(CARGO) test --locked --workspace --features playback

.PHONY: test-soak
test-soak:
	$(CARGO) test --locked --test behaviour -- --ignored a_day_of_battle

.PHONY: lint
lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings

.PHONY: doc
doc:
	RUSTDOCFLAGS="-D warnings" $(CARGO) doc --locked --workspace --all-features --no-deps

.PHONY: header
header:
	TS_SOUND_WRITE_HEADER=1 $(CARGO) test --locked --test header

.PHONY: bench
bench: build
	mkdir -p target
	$(CC) -std=gnu99 -O2 -Wall -Wextra -Werror -Iinclude benches/*.c -o target/bench "$(STAGE)/lib/libts_sound.so" -lopenal -lm
	@LD_LIBRARY_PATH="$(STAGE)/lib" target/bench
	@printf '%-58s %9d KiB\n' 'the stripped library' $$(($$(wc -c <"$(STAGE)/lib/libts_sound.so") / 1024))

DEMO_SOURCES = $(wildcard examples/skirmish/*.c) c_tests/fake_dsound.c c_tests/wave.c

.PHONY: demo
demo:
	$(CARGO) build --locked --lib
	mkdir -p target/skirmish
	cp examples/skirmish/SOUND.INI target/skirmish/
	$(CC) -std=c99 -O2 -Wall -Wextra -Werror -Iinclude -Ic_tests $(DEMO_SOURCES) \
		"$(or $(CARGO_TARGET_DIR),target)/debug/libts_sound.a" -lm -ldl -pthread -o target/skirmish-demo
	@target/skirmish-demo $(if $(MIXER),--mixer) $(if $(GAME),"$(GAME)")

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
VALGRIND = valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect --fair-sched=yes

# With the features of `make test`, so that its build serves.
HARNESSES = $(CARGO) test --locked --workspace --features $(TEST_FEATURES) --test c_harnesses

.PHONY: test-memory
test-memory:
	CFLAGS="$(SANITIZERS)" CXXFLAGS="$(SANITIZERS)" $(HARNESSES)
	TS_SOUND_TEST_RUNNER="$(VALGRIND)" TS_SOUND_TEST_STRIDE=29 $(HARNESSES) -- --skip sdl2

.PHONY: build
build:
	scripts/stage

# A file, so that `make build && sudo make install` does not run cargo as root.
STAGED = $(STAGE)/lib/pkgconfig/ts_sound.pc
$(STAGED): Cargo.toml Cargo.lock scripts/stage $(shell find src crates include cmake -type f)
	scripts/stage

.PHONY: install
install: $(STAGED)
	scripts/install

.PHONY: dist
dist:
	scripts/dist
	scripts/dist-plugin

.PHONY: test-game
test-game:
	scripts/test-game $(if $(GAME),"$(GAME)")

.PHONY: abi-baseline
abi-baseline:
	scripts/abi update

.PHONY: plugin test-abi test-arm test-cmake test-packages test-plugin test-released test-report test-windows
plugin test-abi test-arm test-cmake test-packages test-plugin test-released test-report test-windows:
	scripts/$@
