.PHONY: run build dist test test-rust test-browser test-alerts lint lint-fuzz fuzz bench rust-setup node-setup browser-setup

TARGET = $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
BINARY = $(TARGET)/release/dots-and-boxes
FUZZ_SECONDS = 600

run: build
	"$(BINARY)" serve

build: rust-setup
	cargo build --release --locked

dist: build
	@scripts/setup dist
	@scripts/dist "$(BINARY)"

test: test-alerts test-rust test-browser

test-rust: rust-setup
	cargo test --workspace --locked

# Runs on the debug binary that the Rust tests have built.
test-browser: test-rust browser-setup
	@scripts/setup proxies
	npx playwright test

test-alerts:
	@scripts/setup promtool
	PATH="target/tools:$$PATH" promtool test rules deploy/monitoring/alerts.test.yml

lint: rust-setup node-setup
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy --package dots-page --package dots-worker --target wasm32-unknown-unknown --locked -- -D warnings
	npx eslint
	npx tsc --project client-web/tsconfig.json
	npx tsc --project client-web/tsconfig.workers.json

# Apart from `lint`, since its flag has every dependency checked again.
lint-fuzz: rust-setup fuzz/Cargo.lock
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	RUSTFLAGS="--cfg fuzzing" cargo clippy --manifest-path fuzz/Cargo.toml --target host-tuple \
	  --target-dir "$(TARGET)" -- -D warnings

fuzz: rust-setup fuzz/Cargo.lock
	@scripts/setup fuzz
	scripts/fuzz $(FUZZ_SECONDS)

# So that what is fuzzed has the dependencies that are shipped.
fuzz/Cargo.lock: Cargo.lock
	cp $< $@

bench: export SERVER_BINARY = $(BINARY)
bench: build browser-setup
	cargo bench --package dots-and-boxes --bench server --profile dev
	node tests/bench/engine.js
	node tests/bench/page.js

rust-setup:
	@scripts/setup rust

node-setup:
	@scripts/setup node

browser-setup: node-setup
	@scripts/setup browser
