REELMILL := $(or $(CARGO_TARGET_DIR),target)/release/reelmill
VENV := target/venv
S3 := target/s3
NEWEST := target/newest
RUNTIMES := target/runtimes
WEB := target/web
CLIENTS := target/clients
CHECKERS := target/checkers
MODEL := target/model
WHISPER := target/whisper
SAY := $(or $(CARGO_TARGET_DIR),target)/release/examples/say
PROMTOOL := target/prometheus/usr/bin/promtool
NPM_INSTALL := npm install --silent --no-audit --no-fund --no-package-lock --no-save --ignore-scripts
SERVERS := redis rabbitmq openssl ps

export REELMILL_TEST_S3 ?= $(CURDIR)/$(S3)/bin/moto_server

.PHONY: demo fleet test test-fixtures test-newest test-model test-runtimes check-deploy bench bench-fleet bench-board bench-speech bench-recordings lint gallery picture release say

# A few videos from examples/demo, in out/demo.
demo: release
	@scripts/setup.sh ffmpeg fonts espeak
	$(REELMILL) run examples/demo/film.yaml --rows examples/demo/places.csv --out out/demo

# The same videos from a private RabbitMQ, Redis, scheduler and two workers, in out/fleet.
fleet: release
	@scripts/setup.sh ffmpeg fonts espeak python $(SERVERS)
	scripts/fleet.sh $(REELMILL) examples/demo/film.yaml --rows examples/demo/places.csv --out out/fleet

test: $(S3)/installed $(CLIENTS)/installed
	@scripts/setup.sh cc ffmpeg fonts espeak pdf chromium $(SERVERS)
	cargo test --workspace --locked
	REELMILL_BINARY="$(abspath $(or $(CARGO_TARGET_DIR),target))/debug/reelmill" \
		$(CLIENTS)/bin/pytest --quiet -o cache_dir=$(CURDIR)/target/pytest tests/clients

# The tests that need real media, which is not in the repository.
test-fixtures: $(S3)/installed
	@test -n "$(REELMILL_FIXTURES)" || \
		{ echo "REELMILL_FIXTURES is not set; set it to the folder that holds media/" >&2; exit 2; }
	@test -d "$(REELMILL_FIXTURES)/media" || \
		{ echo "$(REELMILL_FIXTURES) has no media/; check REELMILL_FIXTURES" >&2; exit 2; }
	@scripts/setup.sh cc ffmpeg fonts espeak pdf $(SERVERS)
	REELMILL_FIXTURES="$$(cd "$(REELMILL_FIXTURES)" && pwd)" cargo test --workspace --locked -- --ignored

# The fleet's tests on RabbitMQ 4 and Valkey. That broker needs its own Erlang first on PATH.
test-newest: $(S3)/installed $(NEWEST)/installed
	@scripts/setup.sh cc ffmpeg fonts espeak openssl ps
	PATH="$(CURDIR)/$(NEWEST)/lib/erlang/bin:$$PATH" \
		REELMILL_TEST_RABBITMQ="$(CURDIR)/$(NEWEST)/lib/rabbitmq/sbin/rabbitmq-server" \
		REELMILL_TEST_REDIS="$(CURDIR)/$(NEWEST)/bin/valkey-server" \
		cargo test --workspace --locked --test fleet

# A real, very small model directs some videos through llama.cpp's server.
test-model: release $(MODEL)/installed
	@scripts/setup.sh ffmpeg fonts espeak
	$(MODEL)/bin/python scripts/real_model.py $(REELMILL) $(MODEL)

# The example compositions in the real Remotion, HyperFrames and Manim.
test-runtimes: $(RUNTIMES)/installed
	@scripts/setup.sh cc ffmpeg fonts chromium ps
	PATH="$(CURDIR)/$(RUNTIMES)/bin:$$PATH" cargo test --workspace --locked --test runtimes -- --test-threads 1

# What can be checked of deploy/ with no container engine and no cluster.
check-deploy: $(CHECKERS)/installed $(PROMTOOL)
	@scripts/setup.sh systemd python
	PATH="$(CURDIR)/$(CHECKERS)/bin:$(CURDIR)/$(dir $(PROMTOOL)):$$PATH" scripts/check-deploy.sh

# `make bench PARTS="cards batch"` runs only those parts.
bench: release
	@scripts/setup.sh ffmpeg fonts espeak python ps
	python3 scripts/bench.py --reelmill $(REELMILL) $(PARTS)

# `make bench-fleet PARTS="jobs large"` runs only those parts. It reads /proc, and so needs Linux.
bench-fleet: release
	@scripts/setup.sh ffmpeg python $(SERVERS)
	scripts/fleet.sh $(REELMILL) --servers python3 scripts/bench_fleet.py $(REELMILL) $(PARTS)

bench-board: release
	@scripts/setup.sh ffmpeg fonts python
	python3 scripts/bench_board.py $(REELMILL)

# WHISPER_CLI is whisper.cpp's program, built for this processor: packaged builds may use no vector instructions.
bench-speech: release say $(WHISPER)/reference
	@scripts/setup.sh ffmpeg espeak
	$(WHISPER)/bin/python scripts/bench_speech.py $(REELMILL) $(SAY) "$(WHISPER_CLI)" "$(REELMILL_FIXTURES)"

# `make bench-recordings PARTS="hour cuts"` runs only those parts. It reads /proc, and so needs Linux.
bench-recordings: release say $(VENV)/installed
	@scripts/setup.sh ffmpeg fonts espeak
	$(VENV)/bin/python scripts/bench_recordings.py $(REELMILL) $(SAY) "$(REELMILL_FIXTURES)" $(PARTS)

lint: $(VENV)/installed $(WEB)/installed
	@scripts/setup.sh cc shellcheck
	cargo fmt --all --check
	cargo check --workspace --locked
	cargo clippy --workspace --all-targets --test runtimes --locked -- -D warnings
	shellcheck scripts/*.sh deploy/compose/*.sh .ci/run
	$(VENV)/bin/ruff check --config scripts/ruff.toml scripts examples/compositions tests/clients
	$(VENV)/bin/ruff format --check --config scripts/ruff.toml scripts examples/compositions tests/clients
	$(VENV)/bin/mypy --strict --cache-dir target/mypy scripts
	$(VENV)/bin/mypy --strict --cache-dir target/mypy --ignore-missing-imports --allow-subclassing-any examples/compositions
	$(WEB)/node_modules/.bin/biome ci --indent-style space --line-width 120 examples/compositions scheduler/board
	$(WEB)/node_modules/.bin/tsc --project scheduler/board
	$(WEB)/node_modules/.bin/tsc --project examples/compositions

# The pictures of docs/gallery.md, which the tests compare with.
gallery: release
	@scripts/setup.sh ffmpeg fonts
	scripts/gallery.sh $(REELMILL)

# The moving picture in the README.
picture: demo
	scripts/picture.sh out/demo docs/demo.gif

release:
	@scripts/setup.sh cc
	cargo build --release --locked

say:
	cargo build --release --locked --workspace --example say

$(VENV)/installed: scripts/lint-requirements.txt
$(S3)/installed: scripts/s3-requirements.txt
$(CLIENTS)/installed: scripts/clients-requirements.txt
$(VENV)/installed $(S3)/installed $(CLIENTS)/installed:
	@scripts/setup.sh python venv
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $^
	@touch $@

$(WEB)/installed: scripts/web-requirements.txt
	@scripts/setup.sh npm
	$(NPM_INSTALL) --prefix $(WEB) $$(cat $<)
	@touch $@

# Only Node and Manim go on PATH, so that ffmpeg stays the machine's own. The packages are those that the examples name.
$(RUNTIMES)/installed: $(RUNTIMES)/env/installed $(wildcard examples/compositions/*/package.json)
	mkdir -p $(@D)/bin && ln -sf ../env/bin/node ../env/bin/manim $(@D)/bin
	export PATH="$(CURDIR)/$(@D)/env/bin:$$PATH" && $(NPM_INSTALL) --prefix $(@D)/ $$(node -p \
		'process.argv.slice(1).flatMap(it => Object.entries(require(it).dependencies)).map(it => it.join("@")).join(" ")' \
		$(abspath $(filter %.json,$^)))
	@touch $@

$(RUNTIMES)/env/installed: PACKAGES := manim=0.22 nodejs=22
$(NEWEST)/installed: PACKAGES := 'rabbitmq-server>=4,<5' valkey-server
$(CHECKERS)/installed: PACKAGES := docker-compose kubernetes-client
$(MODEL)/installed: PACKAGES := 'llama.cpp=*=cpu*' gguf numpy
$(WHISPER)/installed: PACKAGES := python=3.12 pip pytorch-cpu numba tiktoken more-itertools tqdm safetensors
$(NEWEST)/installed $(CHECKERS)/installed $(MODEL)/installed $(WHISPER)/installed $(RUNTIMES)/env/installed:
	@command -v micromamba >/dev/null || { echo "micromamba is missing; install it and put it on PATH" >&2; exit 2; }
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)" --override-channels --channel conda-forge $(PACKAGES)
	@touch $@

# Without its dependencies, which would bring a PyTorch for graphics cards.
$(WHISPER)/reference: $(WHISPER)/installed
	$(WHISPER)/bin/pip install --quiet --disable-pip-version-check --no-deps openai-whisper
	@touch $@

# conda-forge's Prometheus has no promtool, and installing Debian's would start a server, so it is only unpacked.
$(PROMTOOL):
	rm -rf target/prometheus && mkdir -p target/prometheus
	cd target/prometheus && { apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus; } && \
		dpkg-deb --extract ./*.deb . && rm ./*.deb
