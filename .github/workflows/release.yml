name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --path . --root stage
      - name: Check the example plan
        run: stage/bin/poolguard check docs/example/plan.json --fail-on never | grep autoscaler-reverted
      - name: Pack
        env:
          NAME: ${{ matrix.name }}
        run: |
          cp LICENSE README.md stage/bin
          tar -czf "poolguard-$GITHUB_REF_NAME-$NAME.tar.gz" -C stage/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: poolguard-*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum poolguard-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes poolguard-*.tar.gz SHA256SUMS
