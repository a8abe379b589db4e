# make test           the Rust tests and the C harnesses
# make lint           rustfmt and clippy
# make header         write include/ts_sound.h again, after a change in src/ffi
# make help           this list

CARGO ?= cargo

.PHONY: help
help:
	@sed -n '/^$$/q; s/^# //p' Makefile

.PHONY: test
test:
	$(CARGO) test --locked $(if $(shell grep '^cli = ' Cargo.toml),--features cli)

.PHONY: lint
lint:
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets --all-features -- -D warnings

.PHONY: header
header:
	TS_SOUND_WRITE_HEADER=1 $(CARGO) test --locked --test header
