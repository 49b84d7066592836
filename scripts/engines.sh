#!/usr/bin/env bash
# Usage: scripts/engines.sh
# Installs what examples/retro and examples/tumble need. Tumble's libraries go in build/engines, by way of micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup examples
[[ -d build/engines/conda-meta ]] ||
    micromamba create --yes --quiet --prefix "$PWD/build/engines" --override-channels --channel conda-forge \
        entt=3.16 glm=1.0 jolt-physics=5.5
