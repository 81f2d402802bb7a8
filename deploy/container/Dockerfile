# From the repository's root: docker build --file deploy/container/Dockerfile --tag dots-and-boxes .

FROM rust:1-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    cargo build --release --locked && cp target/release/dots-and-boxes /dots-and-boxes

FROM debian:bookworm-slim
# Root certificates, for TLS to PostgreSQL and NATS. The slim image has none.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -r /var/lib/apt/lists/*
RUN install --directory --owner 10001 --group 10001 --mode 700 /data
COPY --from=build /dots-and-boxes /usr/local/bin/
USER 10001:10001
WORKDIR /data
VOLUME /data
# Other containers may read /metrics at 8081. Moderation is accepted only from inside this one.
ENV DOTS_DATA_DIR=/data DOTS_ADMIN_LISTEN=0.0.0.0:8081
EXPOSE 8080
HEALTHCHECK CMD ["dots-and-boxes", "health"]
ENTRYPOINT ["dots-and-boxes"]
CMD ["serve"]
