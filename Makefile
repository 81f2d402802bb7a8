.PHONY: run build test test-rust test-browser lint bench rust-setup node-setup browser-setup

BINARY = $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)/release/dots-and-boxes

run: build
	"$(BINARY)" serve

build: rust-setup
	cargo build --release --locked

test: test-rust test-browser

test-rust: rust-setup
	cargo test --workspace --locked

# Runs on the debug binary that the Rust tests have built.
test-browser: test-rust browser-setup
	npx playwright test

lint: rust-setup node-setup
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy --package dots-page --package dots-worker --target wasm32-unknown-unknown --locked -- -D warnings
	npx eslint
	npx tsc --project client-web/tsconfig.json
	npx tsc --project client-web/tsconfig.workers.json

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
