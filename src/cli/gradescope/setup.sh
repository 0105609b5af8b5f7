#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder. It needs no network.
set -e
root="${AUTOGRADER_ROOT:-/autograder}"
chmod +x "$root/source/pep9"
"$root/source/pep9" --version
