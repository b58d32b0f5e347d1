#!/usr/bin/env bash
# Makes a frozen store in a new folder, with the dipper on PATH; it needs jq.
#   make.sh FOLDER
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
get() { local path=$1; shift; dipper "$@" --json | jq -r "$path"; }

cd "$base/repo"
git init --quiet --initial-branch=main
echo one >a.txt && echo two >b.txt && git add . && git commit --quiet -m Begin
dipper init --name frozen --from - <<'JSON'
{"northstar": "# Northstar\n\nIt opens in every later version.\n", "decisions": ["Keep the format"],
 "cards": [{"id": "proven", "title": "Proven", "paths": ["a.txt"], "checks": ["test -f a.txt"], "revision": "r1"},
           {"id": "foreign", "title": "Untrusted", "checks": ["echo never approved"]},
           {"id": "held", "title": "Held: 東京 🚀", "dependsOn": ["proven"], "constraints": ["Keep it"], "acceptance": ["It holds"]},
           {"id": "contested", "title": "Contested"}, {"id": "waived", "title": "Waived", "checks": ["false"]}]}
JSON
dipper trust proven --all
dipper library put design --text "First"
dipper library put design --text "Second"
dipper card edit held --source design --label x --priority 1
dipper tranche create --from - <<<'{"title": "Tranche", "nodes": [{"key": "p", "title": "Parent"}, {"key": "c", "title": "Child", "parent": "p"}]}'
dipper queue set contested
dipper queue add foreign
dipper card retire foreign --reason "Not now" --replacement contested
dipper card restore foreign
dipper card status waived done --waive "It cannot run here"
dipper card accept waived
dipper card append waived --type acceptance-invalidated --reason "It must run after all"

old=$(get .id note add "An old decision" --kind decision)
dipper note add "A new decision" --supersedes "$old"
dipper note retract "$(get .id note add "A mistake")"
dipper note answer "$(get .id note add "Which?" --kind question --card held)" "This one"
dipper note add "Still open?" --kind question
aged=$(get .id note add "About b" --path b.txt)
echo more >>b.txt && git commit --quiet -am "Change b"
dipper note confirm "$aged"
dipper note add "About a" --path a.txt

dipper start proven
echo more >>a.txt && git commit --quiet -am "Change a"
dipper checkpoint "Half way" --next "Finish" --dead-end "A wrong turn"
dipper handoff --from - <<<'{"summary": "Finished", "status": "done", "commits": ["HEAD"], "evidence": [{"command": "make", "exitCode": 0}]}'
git commit --quiet --amend -m "Change a, reworded"
dipper reconcile --apply
dipper record HEAD~1 --why "By mistake"
dipper record HEAD~1 --retract

dipper star example | dipper star set limit --from -
dipper star evidence limit --add "The 101st got 429" --requirement 1
dipper star gate limit --judge "echo '{\"met\": true}'"
dipper star example | dipper star set gone --from -
dipper star rm gone
dipper arm --card proven

reply() { jq -cn --arg text "$1" '["sh", "-c", "cat >/dev/null; printf \"$0\"", $text]'; }
cat >"$DIPPER_ROOT/jury.json" <<JSON
{"jurors": [{"name": "one", "family": "openai", "command": $(reply 'PICK: A\nREASON: Less to undo\nEND OF REPLY\n')},
            {"name": "two", "family": "qwen", "command": $(reply 'PICK: B\nREASON: Faster\nEND OF REPLY\n')},
            {"name": "three", "family": "qwen", "command": $(reply 'PICK: B if it is cheap\nREASON: Faster\nEND OF REPLY\n')}],
 "readers": [{"name": "reader", "family": "google", "command": $(reply 'NEUTRAL: Even\nEND OF READ\n')}]}
JSON
printf '# Where counts live\n\nThere is one host.\n\nWhere do counts live?\n\nA. In memory.\nB. In a file.\n\nOpen with PICK: and REASON:, and end with END OF REPLY\n' >../question.md
run=$(get .runId jury run ../question.md --author-family claude --delegated || true)
dipper jury confirm "$run" --juror three --fails || true
dipper jury rule "$run" --provisional --pick A --note "Less to undo"
dipper jury annotate "$run" --agreed "Either works"
dipper jury use "$run" --card contested
dipper jury rule "$run" --pick B --note "It must survive a restart"

dipper import - --format beads <<<'{"id": "old-1", "title": "Imported", "status": "closed", "created_at": "2025-01-02T03:04:05Z", "external_ref": "x-9", "comments": [{"id": 1, "author": "someone", "text": "A comment"}]}'

# A second machine gives the card another title.
dipper connect "$base/remote.git" --create
dipper share
git clone --quiet . ../clone
(cd ../clone && export DIPPER_ROOT=$base/other && dipper connect "$base/remote.git" && dipper attach &&
  dipper card edit contested --title Theirs --actor other && dipper sync)
dipper card edit contested --title Ours
dipper sync

# A session stays open, resumed after a minute, with a change that it has not seen.
dipper start held --actor worker
sleep 61
dipper start held --actor worker
dipper prepare held
dipper card edit held --acceptance "Added meanwhile"
dipper cache prune

# What depends on the time or the folder is left out.
while read -r question; do
  echo "-- $question --"
  # shellcheck disable=SC2086
  dipper $question --json | jq -c 'walk(if type == "object" then del(.holder, .brief, .omitted, .store) else . end)'
done >"$out/answers.txtar" <<QUESTIONS
orient held
card list --include-retired
card show proven
card show held
card show contested
card show waived
card show old-1
card history proven
card tree
tranche show tranche
queue show
note list --all
library list
library show design
library history design
search decision
inbox
evidence
trust
journey
why a.txt:2
star list
star history limit
jury list
jury show $run
QUESTIONS

git bundle create --quiet "$out/checkout.bundle" HEAD main
rm -r "$DIPPER_ROOT"/projects/*/cache
tar -czf "$out/root.tar.gz" --owner=0 --group=0 -C "$base" root

# Two stores from the future: one with unknown events and keys, and one of another format.
git clone --quiet "$DIPPER_ROOT"/projects/*/store.git ../future
card=$(get .id card show old-1)
cd ../future
git switch --quiet --create events
cat >events-0000/00/00000099-future.jsonl <<JSON
{"id":"f1","type":"card-teleported","subject":"card:$card","card":"$card","actor":"future","time":"2040-01-01T00:00:00Z","clock":900,"data":{"to":"mars"}}
{"id":"f2","type":"comet-seen","subject":"comet:halley","actor":"future","time":"2040-01-01T00:00:00Z","clock":901}
{"id":"f3","type":"note-added","subject":"note:f3","actor":"future","time":"2040-01-01T00:00:00Z","clock":902,"mood":"new","data":{"kind":"observation","text":"From the future","colour":"red"}}
JSON
git add . && git commit --quiet -m future
git switch --quiet --create format
jq -c '.format += 1' dipper.json >next && mv next dipper.json && git commit --quiet -am future
git bundle create --quiet "$out/future.bundle" main..events main..format
