name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  suite:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: npm run lint
      - run: npm run types
      - run: npm test
      - run: npm run test:deno

  # Each archive is built on its own system and put through whole loops there. A release is these very files.
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-latest }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: linux-x64-musl, runner: ubuntu-latest, container: "node:22-alpine" }
          - { target: darwin-arm64, runner: macos-latest }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: windows-x64, runner: windows-latest }
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    defaults:
      run: { shell: sh }
    steps:
      - if: matrix.container
        run: apk add --no-cache git libstdc++ tar
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - if: ${{ !matrix.container }}
        uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: npm run test:release -- ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/release/proofloop-*
          compression-level: 0
          if-no-files-found: error
          retention-days: 7

  release:
    if: github.ref_type == 'tag'
    needs: [suite, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - name: Check that the tag is the version in package.json
        run: ls "proofloop-${GITHUB_REF_NAME#v}-linux-x64.tar.gz"
      - run: sha256sum proofloop-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes proofloop-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
