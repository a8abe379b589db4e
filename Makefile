# make test           the Rust tests and the C harnesses
# make test-soak      twenty-four simulated hours of battle, on both outputs
# make lint           rustfmt and clippy
# make bench          speed, beside OpenAL Soft (needs libopenal-dev)
# make header         write include/ts_sound.h again, after a change in src/ffi
# make help           this list

CARGO ?= cargo

.PHONY: help
help:
	@sed -n '/^$$/q; s/^# //p' Makefile

.PHONY: test
test:
	$(CARGO) test --locked $(if $(shell grep '^cli = ' Cargo.toml),--features cli)

.PHONY: test-soak
test-soak:
	$(CARGO) test --locked --test behaviour -- --ignored a_day_of_battle

.PHONY: lint
lint:
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets --all-features -- -D warnings

.PHONY: header
header:
	TS_SOUND_WRITE_HEADER=1 $(CARGO) test --locked --test header

.PHONY: bench
bench: target/bench
	@target/bench
	@strip -o target/stripped.so target/release/libts_sound.so
	@printf '%-58s %9d KiB\n' 'the stripped library' $$(($$(wc -c <target/stripped.so) / 1024))

target/bench: $(wildcard benches/*) release
	$(CC) -std=gnu99 -O2 -Wall -Wextra -Werror -Iinclude benches/*.c -o $@ \
	    -Ltarget/release -Wl,-rpath,'$$ORIGIN/release' -lts_sound -lopenal -lm

.PHONY: release
release:
	$(CARGO) build --locked --release
