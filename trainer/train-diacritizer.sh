#!/bin/sh
# Trains the diacritizer from nothing, teacher and then student, and exports and scores it. Run it again to resume.
#
#   trainer/train-diacritizer.sh DATA OUT [options of `shakkil-train train`, such as --toy]
#
# SHAKKIL_TRAIN names a shakkil-train that is already built.
set -eu
data=${1:?give the data folder} out=${2:?give a folder for the runs}
shift 2
recipes=$(dirname "$0")/../models/recipes

trainer() {
    if [ -n "${SHAKKIL_TRAIN:-}" ]; then "$SHAKKIL_TRAIN" "$@"; else cargo xtask train -- "$@"; fi
}
stage() {
    name=$1
    shift
    trainer train "$recipes/$name.toml" --data "$data" --out "$out/$name" "$@"
}

stage teacher "$@"
stage student --teacher "$out/teacher" "$@"
stage student-finish --teacher "$out/teacher" --start "$out/student" "$@"
trainer export "$out/student-finish" --data "$data" --out "$out/models"
trainer eval "$data/test/fadel_val.txt" "$data/test/wikinews2014.txt" --models "$out/models"
