name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  standalone:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Allow the network namespaces that some tests use
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  jazzy:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      COMPOSE_FILE: docker/compose.yaml
    steps:
      - uses: actions/checkout@v4
      - name: Make room for the image
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: mkdir out && echo "USER_ID=$(id -u)" >> "$GITHUB_ENV"
      - run: docker compose build tests
      - run: docker compose run --rm tests
      - run: docker compose run --rm replay && test -s out/replay/replay.mp4
      - run: docker compose run --rm demo && jq -e '.outcome == "success" and .planner == "moveit"' out/demo/result.json
