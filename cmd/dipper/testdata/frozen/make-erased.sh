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
get() { local path=$1; shift; dipper --json "$@" | jq -r "$path"; }
other() { (cd ../clone && DIPPER_ROOT=$base/other DIPPER_ACTOR=other dipper "$@"); }

cd "$base/repo"
git init --quiet --initial-branch=main
echo one >a.txt && git add . && git commit --quiet -m Begin
dipper init --name frozen --from - <<'JSON'
{"cards": [{"id": "proven", "title": "Bill Zebulon", "checks": ["echo Zebulon"]}, {"id": "held", "title": "Held"},
           {"id": "doubted", "title": "Doubted", "checks": ["test -f b.txt", "false || true"]},
           {"id": "rejected", "title": "Rejected"}, {"id": "asked", "title": "Asked"}, {"id": "deferred", "title": "Deferred"}]}
JSON
dipper trust proven --all
dipper card status proven done
dipper card accept proven
dipper library put zebulon-terms --text "Terms for Zebulon"
secret=$(dipper note add "The code is swordfish" --json | jq -r .id)

# The keys that the first release did not write.
dipper note add "Never mail Zebulon" --kind rule --path a.txt
dipper card defer deferred --until 2099-01-01 --reason "Zebulon is away"
dipper trust doubted --all
dipper start doubted
dipper verify doubted || true
echo two >b.txt && git add . && git commit --quiet -m "Add b"
dipper verify doubted
dipper handoff "Added b" --status done --commit HEAD --reuse
dipper start rejected
dipper note retract "progress:$(get .id checkpoint "A slip")" --reason "Pasted by mistake"
dipper note retract "evidence:$(get '.evidence[0].id' verify rejected -- echo slip)"
dipper note retract "progress:$(get .id handoff "Another slip" --status review)"
dipper card reject rejected --reason "It needs a test"
CLAUDECODE=1 dipper start asked --actor claude-code
CLAUDECODE=1 dipper handoff "Stuck" --status blocked --question "Which?" --actor claude-code
dipper note answer "$(get '.notes[0].id' note list --kind question)" "This one"
CI=true GITHUB_ACTIONS=true GITHUB_ACTOR=ada dipper note add "From a build" --actor build
mkdir docs && printf '# Terms\n\nZebulon pays late.\n' >docs/terms.md
dipper import docs --format markdown
git add . && git commit --quiet -m "Add the terms"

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
card show doubted
card show rejected
card history rejected
card show asked
card history asked
card show deferred
note list --all
library show docs/terms
library show erased-terms
evidence
QUESTIONS

git bundle create --quiet "$out/checkout.bundle" HEAD main
rm -r "$DIPPER_ROOT"/projects/*/cache
tar -czf "$out/root.tar.gz" --owner=0 --group=0 -C "$base" root remote.git
# The key opens nothing but this made-up remote.
dipper key show >"$out/key.txt"
