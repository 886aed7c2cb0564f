#!/bin/sh
# Takes a trained student to the shipped diacritizer: labels modern text, trains on it, and derives the lexicon.
#
#   [SHAKKIL_ENCODER=DIR] trainer/modernise-diacritizer.sh DATA OUT STUDENT TABLES [options of `shakkil-train train`]
#
# STUDENT is its checkpoint, TABLES the folder of Buckwalter's tables, and DIR that of XLM-R. SHAKKIL_TRAIN names a
# shakkil-train that is already built.
set -eu
data=$(realpath "${1:?give the data folder}") out=${2:?give a folder for the run}
student=${3:?give the checkpoint of a student} tables=${4:?give the folder of the tables}
shift 4

trainer() {
    if [ -n "${SHAKKIL_TRAIN:-}" ]; then "$SHAKKIL_TRAIN" "$@"; else cargo xtask train -- "$@"; fi
}

mkdir -p "$out/data/weakly_marked"
ln -sf "$data/vowelled" "$data/test" "$out/data/"
labelled=$out/data/weakly_marked/labelled.txt

trainer export "$student" --data "$data" --out "$out/student"
[ -f "$labelled" ] || trainer label --data "$data" --analyser "$tables" --models "$out/student" --out "$labelled" \
    --draws 3 ${SHAKKIL_ENCODER:+--encoder "$SHAKKIL_ENCODER" --tuned "$out/encoder.safetensors" --words 5000000}
trainer train "$(dirname "$0")/../models/recipes/student-modern.toml" --data "$out/data" --out "$out/modern" \
    --start "$student" --teacher "$student" "$@"
# A third of the student's weights gives back most of what the run costs on classical text.
modern=$out/modern/model.safetensors
trainer average "$student" "$modern" "$modern" --out "$out/blend.safetensors"
trainer export "$out/blend.safetensors" --data "$data" --out "$out/models"
trainer lexicon "$labelled" "$data"/weakly_marked/wikipedia* --data "$data" --analyser "$tables" --out "$out/models"
trainer eval "$data/test/fadel_val.txt" "$data/test/wikinews2014.txt" --models "$out/models"
