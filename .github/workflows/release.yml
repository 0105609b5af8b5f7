# Builds the files to hand out, and keeps them with the run. It publishes nothing.
name: Release files

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page-extension-linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup default stable && rustup update stable
      - run: .ci/release
      - uses: actions/upload-artifact@v6
        with:
          name: page-extension-linux
          path: dist/

  binary:
    strategy:
      matrix:
        include:
          - { runner: windows-latest, platform: windows-x86_64, binary: pep9.exe, flags: -C target-feature=+crt-static }
          - { runner: macos-latest, platform: macos-arm64, binary: pep9, flags: "" }
          - { runner: macos-15-intel, platform: macos-x86_64, binary: pep9, flags: "" }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - run: rustup default stable && rustup update stable
      - run: cargo build --locked --release --target "$(rustc --print host-tuple)"
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - run: .ci/pack target/*/release/${{ matrix.binary }} ${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist/
