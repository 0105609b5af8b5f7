# Builds the files to hand out, and keeps them with the run. It publishes nothing.
name: Release files

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page-extension-linux-windows:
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
          name: page-extension-linux-windows
          path: dist/

  macos:
    strategy:
      matrix:
        include:
          - { runner: macos-latest, platform: macos-arm64 }
          - { runner: macos-15-intel, platform: macos-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup default stable && rustup update stable
      - run: cargo build --locked --release
      - run: .ci/pack target/release/pep9 ${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist/
