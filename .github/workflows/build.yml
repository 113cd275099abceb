name: Build
on:
  push:
    branches: [main]
    tags: ["[0-9]+.[0-9]+.[0-9]+"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test

  formula:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install this commit with Homebrew, and test it
        run: |
          scripts/formula "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "file://$PWD/dist/homebrew"
          brew tap-new --no-git local/residue
          cp dist/homebrew/residue.rb "$(brew --repository local/residue)/Formula/"
          brew install --build-from-source local/residue/residue
          brew test local/residue/residue

  package:
    runs-on: ubuntu-24.04
    # The packages run on systems no older than the one that built them.
    container: swift:6.3-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Build the tarball and the .deb
        run: |
          git config --global --add safe.directory "$PWD"
          scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: [test, formula, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: dist
      - name: Try the packages on Debian 13
        run: scripts/check-debian
      - name: Publish them with the source and its formula
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          scripts/formula "$home" "$home/releases/download/$GITHUB_REF_NAME" "$GITHUB_REF_NAME"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes \
            dist/residue-"$GITHUB_REF_NAME"-linux-*.tar.gz dist/*.deb dist/homebrew/*
