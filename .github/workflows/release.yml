name: Release
on:
  push:
    tags: ["v*"]
  # A run by hand builds and tries everything, and publishes nothing.
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  # host/build.rs compiles the rules to machine code, and can do so only for the processor family that it runs on.
  # So each platform is built on a runner of its own kind.
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, libc: "2_17", oldest: "centos:7" }
          - { platform: linux-aarch64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, libc: "2_17", oldest: "centos:7" }
          - { platform: linux-x86_64-musl, os: ubuntu-24.04, target: x86_64-unknown-linux-musl, libc: musllinux_1_2, oldest: "alpine:3.13" }
          - { platform: linux-aarch64-musl, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, libc: musllinux_1_2, oldest: "alpine:3.13" }
          - { platform: macos-aarch64, os: macos-26 }
          - { platform: macos-x86_64, os: macos-26-intel }
          - { platform: windows-x86_64, os: windows-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Name the release after the version in Cargo.toml
        run: |
          tag=v$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          [[ $GITHUB_EVENT_NAME != push || $GITHUB_REF_NAME == "$tag" ]] || { echo "the tag must be $tag"; exit 1; }
          echo "TAG=$tag" >> "$GITHUB_ENV"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.libc }}
          rust-toolchain: stable
          args: --release --strip --out dist
      - name: Pack the binary, and check a plan with it
        env:
          PLATFORM: ${{ matrix.platform }}
          OLDEST: ${{ matrix.oldest }}
        run: |
          packaging/pack dist "$TAG" "$PLATFORM"
          mkdir unpacked && tar -xzf dist/*.tar.gz -C unpacked
          poolguard=(unpacked/poolguard)
          [[ -z $OLDEST ]] || poolguard=(docker run --volume "$PWD:/work" --workdir /work "$OLDEST" unpacked/poolguard)
          "${poolguard[@]}" check docs/example/plan.json --fail-on never | grep autoscaler-reverted
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist

  image:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: "*-musl"
          path: dist
          merge-multiple: true
      - uses: docker/setup-buildx-action@v4
      - name: Check a plan with the image
        run: |
          mkdir -p binaries/amd64 binaries/arm64
          tar -xzf dist/*-x86_64-musl.tar.gz -C binaries/amd64
          tar -xzf dist/*-aarch64-musl.tar.gz -C binaries/arm64
          docker buildx build --build-context build=binaries --tag poolguard --load .
          docker run --read-only --volume "$PWD:/work" poolguard check docs/example/plan.json --fail-on never | grep autoscaler-reverted
      - if: github.event_name == 'push'
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          docker buildx build --build-context build=binaries --platform linux/amd64,linux/arm64 --push \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --tag "ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}" .

  github:
    needs: build
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          packaging/seal dist
          gh release create "$GITHUB_REF_NAME" --generate-notes dist/*

  # PyPI must list this workflow, with the environment `pypi`, as a trusted publisher of poolguard-cli.
  pypi:
    needs: github
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: rm dist/*.tar.gz
      - uses: pypa/gh-action-pypi-publish@release/v1
