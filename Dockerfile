# On Alpine, Rust links statically, so the image needs no C library.
FROM rust:1.95-alpine AS build
RUN apk add --no-cache musl-dev
WORKDIR /source
COPY . .
ARG TARGETARCH
RUN CARGO_PROFILE_RELEASE_STRIP=true cargo build --release --locked \
    && install -D target/release/poolguard "/$TARGETARCH/poolguard"

# This has CA certificates, for bundles in a registry, and no shell.
FROM gcr.io/distroless/static-debian13:nonroot
ARG TARGETARCH
# A release gives its own binaries in place of the stage above, with `--build-context build=DIR`.
COPY --from=build /$TARGETARCH/poolguard /usr/local/bin/poolguard
# Kubernetes can verify `runAsNonRoot` only for a number.
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["poolguard"]
