package doubt

import (
	"strings"
	"testing"
)

func soundChecks() []string {
	return []string{
		"go test ./...",
		"go vet ./... && go test -race ./... 2>&1",
		"cd web && npm ci && npm test -- --watchAll=false",
		"cd web; npm test",
		"export CI=1; pytest -q",
		". .venv/bin/activate; pytest",
		"source env.sh\ncargo test --workspace",
		"[ -f .env ] && . ./.env; make test",
		"./tool --version | grep -q 1.0",
		"./tool | sort | diff - want.txt",
		"curl -fsS localhost:8080/health | jq -e .ok",
		"./tool | head -1 | grep -x hello",
		"./tool | awk '$1 > 5 { exit 1 }'",
		"./tool | sort -c",
		"git ls-files '*.sh' | xargs shellcheck",
		"! grep -rn TODO src",
		"! go vet ./... 2>&1 | grep -v '^#'",
		`test -z "$(gofmt -l . | head)"`,
		`[ "$(./tool | wc -l)" -eq 3 ]`,
		`out=$(./tool); test "$out" = hello`,
		"./tool > out.txt; diff out.txt want.txt",
		"./tool 2> err.txt || true; grep -q usage err.txt",
		"go test -v ./... | tee test.log && grep -q 'PASS: TestX' test.log",
		"./tool bad; test $? -eq 2",
		"go test ./...; status=$?; docker compose down; exit $status",
		"go test ./... || status=1; go vet ./... || status=1; exit ${status:-0}",
		"pytest || [ $? -eq 5 ]",
		"go test ./... || { echo failed; exit 1; }",
		"go test ./... || exit 1\ngo vet ./...",
		"go test ./... || (cat server.log && false)",
		"go test ./... || go test ./...",
		"grep -q secret out.txt && exit 1 || true",
		"if grep -q TODO a.go; then exit 1; fi",
		"if [ -f go.mod ]; then go test ./...; else npm test; fi",
		"set -e; go build ./...; go test ./...",
		"set -euo pipefail\ngo test ./... | tee test.log\ngo vet ./...",
		"bash -o pipefail -c 'go test ./... | tail -5'",
		"bash -ec 'make; make test'",
		"sh -c 'make && make test'",
		"go test ./... | tail; exit ${PIPESTATUS[0]}",
		"docker rm -f test-db || true; go test ./...",
		"docker compose down || true && make test",
		"rm -rf build; mkdir build; cmake -B build && ctest --test-dir build",
		"go test ./... && (rm cover.out || true)",
		"echo testing; node --version; npm test",
		"./server & sleep 1; curl -f localhost:8080",
		"trap 'kill $!' EXIT; npm start & npx wait-on tcp:3000 && npm run e2e",
		"go test ./... & wait $!",
		`for f in tests/*.sh; do sh "$f" || exit 1; done`,
		`set -e; for f in tests/*.sh; do sh "$f"; done`,
		"for i in 1 2 3; do curl -f localhost && break; sleep 1; done; npm test",
		"until pg_isready; do sleep 1; done; pytest",
		"command -v shellcheck >/dev/null || exit 1; shellcheck *.sh",
		"python3 - <<'PY'\nimport tool\nassert tool.ok() | True; print(1)\nPY",
		"echo 'a | tail; b || true' | ./parser",
		"go test -run 'TestA|TestB' ./...",
		"go test \\\n  -count=1 \\\n  ./...",
		"# the whole suite\ngo test ./...",
		"timeout 60 env CI=1 npm test",
		"npm ci; npm test",
		"./server & curl -f localhost && kill $! && wait",
		"make clean; make test",
		"docker compose up -d\npytest",
		"nvm use 20; npm test",
		"go test -v ./... | grep 'PASS: TestX'",
		"go test ./... | grep -q ok",
		"go test -json ./... | go-junit-report -set-exit-code",
		"{ ./tool; echo $?; } > out; diff out want",
		"set -e; cd web && npm test; echo done",
		"set -e; [ -f go.mod ] && go test ./...; npm test",
		"gofmt -l . > out; test ! -s out",
		"find . -name '*.sh' -exec shellcheck {} +",
		`find . -name '*.tmp' -exec rm {} \; && make test`,
		"true",
		"this is ( not shell",
		strings.Repeat("(", 100_000),
	}
}

func TestASoundCheckRaisesNoDoubt(t *testing.T) {
	for _, check := range soundChecks() {
		if d, hides := OfExitStatus(check); hides {
			t.Error(d)
		}
	}
}

func TestAHiddenFailureIsFoundAndMended(t *testing.T) {
	for check, mended := range map[string]string{
		"go test ./... | tail -5":                    "go test ./...",
		"go test ./... 2>&1 | tee log | tail -n 20":  "go test ./... 2>&1",
		"go test ./... | grep -v 'no test files'":    "go test ./...",
		"./tool | grep ok | head -1":                 "./tool | grep ok",
		"cd web && npm test | cat && echo done":      "cd web && npm test && echo done",
		"pytest || true":                             "pytest",
		"go test ./...; echo exit $?":                "go test ./... && echo exit $?",
		"go test ./... | grep -E 'ok|FAIL' | head":   "go test ./...",
		"pytest | grep passed":                       "pytest",
		"go test -json ./... | jq .":                 "go test -json ./...",
		"npm test; npm ci":                           "npm test && npm ci",
		"set -e; go vet && go test; echo done":       "set -e; go vet && go test || exit 1; echo done",
		"set -e; ! grep -q TODO a; go test":          "set -e; ! grep -q TODO a || exit 1; go test",
		"go vet & go test & wait":                    "set -e; go vet; go test; wait",
		"gofmt -l . && go test":                      `test -z "$(gofmt -l .)" && go test`,
		`find . -name '*.sh' -exec sh {} \;`:         "",
		"pytest || :":                                "pytest",
		"pytest || exit 0":                           "pytest",
		"pytest || true; ruff check .":               "pytest && ruff check .",
		"make test && echo PASS || echo FAIL":        "make test && echo PASS",
		"cargo test 2>&1 | tail -3 || true":          "cargo test 2>&1",
		"go vet ./...\ngo test ./...":                "go vet ./... && go test ./...",
		"false\ntrue":                                "false && true",
		"test -f a.txt; test -f b.txt; echo ok":      "test -f a.txt && test -f b.txt && echo ok",
		"npm test; exit 0":                           "npm test && exit 0",
		"make; make test || exit 1":                  "set -e; make; make test || exit 1",
		"(cd api; go vet; go test)":                  "(cd api; go vet && go test)",
		"set -e; go test | tail":                     "set -e; go test",
		"set -o pipefail; go vet | tail; go test":    "set -o pipefail; go vet | tail && go test",
		"bash -c 'go test ./... | tail'":             "bash -c 'go test ./...'",
		`for f in t/*.sh; do sh "$f"; done`:          `for f in t/*.sh; do sh "$f" || exit 1; done`,
		"if go test; then echo ok; else echo no; fi": "go test",
		"python3 - <<E | tail\nassert 0\nE":          "",
		"python3 - <<E\nassert 0\nE\necho ok":        "set -e; python3 - <<E\nassert 0\nE\necho ok",
		"go test ./... &":                            "go test ./...;",
		"if grep -q TODO a.go; then echo found; fi":  "",
	} {
		d, hides := OfExitStatus(check)
		if !hides || d.Kind != HiddenFailure {
			t.Errorf("no doubt about %q", check)
		}
		if got := Mend(check); got != mended {
			t.Errorf("%q is mended to %q, want %q", check, got, mended)
		}
	}
}

// Checks arrive by sync and import, so any text must be safe to examine.
func FuzzCheck(f *testing.F) {
	for _, check := range append(soundChecks(), "a | tail; b || true", "a <<E | tail\nx\nE\nb") {
		f.Add(check)
	}
	f.Fuzz(func(t *testing.T, check string) {
		ScriptsOf(check, nil)
		MayRunTests(check)
		if d, hides := OfExitStatus(Mend(check)); hides {
			t.Errorf("mending %q leaves: %s", check, d)
		}
	})
}
