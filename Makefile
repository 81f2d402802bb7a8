.PHONY: run build build-tests previous-release dist test test-rust test-browser test-walks walks test-alerts test-cluster test-upgrade soak load-tool lint lint-fuzz fuzz bench rust-setup node-setup browser-setup

TARGET = $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
BINARY = $(TARGET)/release/dots-and-boxes
FUZZ_SECONDS = 600
WALKS = 200
PREVIOUS_RELEASE = 1c1ed64
# Browsers are tested on the release build, unless SERVER_BINARY names another.
TESTED_BUILD = $(if $(SERVER_BINARY),,build)

run: build
	"$(BINARY)" serve

build: rust-setup
	cargo build --release --locked

build-tests: rust-setup
	cargo test --workspace --locked --no-run

previous-release: rust-setup
	scripts/build-release $(PREVIOUS_RELEASE)

dist: build
	@scripts/setup dist
	@scripts/dist "$(BINARY)"

test: test-alerts test-rust test-browser test-walks

test-rust: rust-setup
	cargo test --workspace --locked

test-browser: $(TESTED_BUILD) browser-setup
	@scripts/setup engines
	@scripts/setup proxies
	npx playwright test

# The first eight walks cover every scene.
test-walks: WALKS = 8
test-walks walks: $(TESTED_BUILD) browser-setup
	WALKS=$(WALKS) npx playwright test --config tests/walks

# The socket tests again on three nodes, and then those that break things.
test-cluster: rust-setup node-setup
	@scripts/setup cluster
	scripts/cluster run cargo test --workspace --locked --test sockets
	scripts/cluster run cargo test --workspace --locked --test sockets -- --ignored --skip upgrade:: --test-threads 1

# Nodes of the last release and of this tree, on one database. It needs the git history.
test-upgrade: rust-setup node-setup
	@scripts/setup cluster
	previous="$$(scripts/build-release $(PREVIOUS_RELEASE))" && \
	PREVIOUS_BINARY="$$previous" scripts/cluster run cargo test --workspace --locked --test sockets upgrade:: -- --ignored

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

# Apart from `lint`, since its workspace has the server checked again.
lint-fuzz: rust-setup fuzz/Cargo.lock
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features --target-dir "$(TARGET)" -- -D warnings

fuzz: rust-setup fuzz/Cargo.lock
	@scripts/setup fuzz
	scripts/fuzz $(FUZZ_SECONDS)

# So that what is fuzzed has the dependencies that are shipped.
fuzz/Cargo.lock: Cargo.lock
	cp $< $@

bench soak: export SERVER_BINARY = $(BINARY)
bench soak: export LOAD_BINARY = $(TARGET)/release/dots-load
load-tool: rust-setup
	cargo build --release --locked --package dots-load

# Runs them all, and fails at the end if a budget was missed.
bench: build load-tool browser-setup
	@scripts/setup cluster
	status=0; \
	cargo bench --package dots-and-boxes --bench server --profile dev || status=1; \
	for name in load engine review page; do node tests/bench/$$name.js || status=1; done; \
	scripts/cluster run node tests/bench/cluster.js && exit $$status

soak: build load-tool node-setup
	node tests/bench/soak.js

rust-setup:
	@scripts/setup rust

node-setup:
	@scripts/setup node

browser-setup: node-setup
	@scripts/setup browser
