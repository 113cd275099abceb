name: Storage audit
on: pull_request

jobs:
  test:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - name: Run the UI tests and pack the container
        run: |
          xcrun simctl boot 'iPhone 16'
          xcodebuild test -scheme Bank -destination 'platform=iOS Simulator,name=iPhone 16' \
            -parallel-testing-enabled NO
          tar -czf container.tar.gz -C "$(xcrun simctl get_app_container booted com.example.bank data)" .
      - uses: actions/upload-artifact@v4
        with:
          name: container
          path: container.tar.gz
          retention-days: 1

  audit:
    needs: test
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: container
      - name: Install the package that scripts/package built
        run: apt-get update && apt-get install -y ./tools/residue_*.deb
      - name: Fail on new leaks
        run: |
          residue scan container.tar.gz --canaries canaries.env --baseline residue-baseline.json \
            --html residue.html --markdown residue.md
      - name: Show the comparison
        if: always()
        run: cat residue.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: residue-report
          path: residue.html
