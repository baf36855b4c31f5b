name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -qq -y git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the linters compare with main
      - run: .ci/run
