#!/usr/bin/env bash
# Makes a frozen store that has erased, and its encrypted remote, in a new folder.
# It uses the dipper on PATH, and needs jq.
#   make-erased.sh FOLDER
# A folder that has been released is never made again: later versions must match it.
set -euo pipefail
mkdir "$1"
out=$(cd "$1" && pwd)
base=/tmp/frozen
mkdir "$base" "$base/home" "$base/repo"
trap 'rm -rf "$base"' EXIT
export HOME=$base/home DIPPER_ROOT=$base/root DIPPER_OFFLINE=1 DIPPER_ACTOR=owner GIT_CONFIG_NOSYSTEM=1
git config --global user.name owner
git config --global user.email owner@example.invalid
exec >/dev/null
other() { (cd ../clone && DIPPER_ROOT=$base/other DIPPER_ACTOR=other dipper "$@"); }

cd "$base/repo"
git init --quiet --initial-branch=main
echo one >a.txt && git add . && git commit --quiet -m Begin
dipper init --name frozen --from - <<'JSON'
{"cards": [{"id": "proven", "title": "Bill Zebulon", "checks": ["echo Zebulon"]}, {"id": "held", "title": "Held"}]}
JSON
dipper trust proven --all
dipper card status proven done
dipper card accept proven
dipper library put zebulon-terms --text "Terms for Zebulon"
secret=$(dipper note add "The code is swordfish" --json | jq -r .id)
dipper start held --actor worker
dipper connect "$base/remote.git" --create --encrypt
dipper share

# Each of two machines erases, and the first has written what the second has not seen.
git clone --quiet . ../clone
dipper key show | other connect "$base/remote.git" --key-from -
other attach
dipper note add "Unsent, for Zebulon" --card held
dipper erase "note:$secret" --reason "A password" --yes
echo zebulon | other erase --text-from - --reason "A name" --yes
other sync
dipper sync
dipper note add "In the second parcel"
dipper sync

while read -r question; do
  echo "-- $question --"
  # shellcheck disable=SC2086
  dipper $question --json | jq -c 'walk(if type == "object" then del(.holder, .store) else . end)'
done >"$out/answers.txtar" <<QUESTIONS
card show proven
card history proven
note list --all
library show erased-terms
evidence
QUESTIONS

git bundle create --quiet "$out/checkout.bundle" HEAD main
rm -r "$DIPPER_ROOT"/projects/*/cache
tar -czf "$out/root.tar.gz" --owner=0 --group=0 -C "$base" root remote.git
# The key opens nothing but this made-up remote.
dipper key show >"$out/key.txt"
