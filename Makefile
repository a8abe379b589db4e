# make test           the Rust tests and the C harnesses
# make lint           rustfmt and clippy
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
