# Gates merges on qconform. Copy it to .github/workflows/, and set the repository variable
# QCONFORM_IMAGE to a container image that has qconform and your driver.
# Expected failures go in ci/baselines/<device-slug>.csv: copy a run's baseline.csv there.
name: qconform

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  SUITE: standard@2
  DEVICE: llvmpipe # part of its name, so that a runner which lost its GPU cannot pass

jobs:
  shard:
    runs-on: ubuntu-latest
    container: ${{ vars.QCONFORM_IMAGE }}
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Run this shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          qconform run --suite "$SUITE" --shard "$SHARD/$SHARDS" --expect-device "$DEVICE" \
            --baseline ci/baselines --out "shards/$SHARD"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  # Make this job the required check: it also fails where a shard is missing.
  gate:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-latest
    container: ${{ vars.QCONFORM_IMAGE }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge the shards
        run: qconform report shards/* --out report
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: qconform-report
          path: report
