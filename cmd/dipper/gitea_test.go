//go:build e2e && unix

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const giteaConfig = `RUN_USER = %[1]s
WORK_PATH = %[2]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[3]d
ROOT_URL = http://127.0.0.1:%[3]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %[2]s/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// startGitea runs a real Gitea on loopback until the test ends. It returns the
// URL of its user, "owner", who has these private repositories, and the password.
func startGitea(t *testing.T, repositories ...string) (owner, password string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, password := t.TempDir(), rand.Text()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	me, err := user.Current()
	must(errors.Join(err, free.Close()))
	env, err := isolated(dir)
	env = append(env, "USER="+me.Username)
	config := filepath.Join(dir, "app.ini")
	must(errors.Join(err, os.WriteFile(config, fmt.Appendf(nil, giteaConfig, me.Username, dir, free.Addr().(*net.TCPAddr).Port), 0o600)))
	gitea := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "gitea", append([]string{"--config", config, "--work-path", dir}, args...)...)
		cmd.Env = env
		cmd.Stdout = t.Output()
		cmd.Stderr = t.Output()
		cmd.WaitDelay = time.Second
		return cmd
	}
	must(gitea("migrate").Run())
	must(gitea("admin", "user", "create", "--username", "owner", "--password", password,
		"--email", "owner@example.invalid", "--must-change-password=false").Run())
	server := gitea("web")
	must(server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // The test's context has killed it.

	base := "http://" + free.Addr().String()
	for deadline := time.Now().Add(2 * time.Minute); len(repositories) > 0; time.Sleep(200 * time.Millisecond) {
		body := fmt.Sprintf(`{"name":%q,"private":true}`, repositories[0])
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, base+"/api/v1/user/repos", strings.NewReader(body))
		must(err)
		req.SetBasicAuth("owner", password)
		req.Header.Set("Content-Type", "application/json")
		if resp, err := http.DefaultClient.Do(req); err == nil {
			must(resp.Body.Close())
			if resp.StatusCode != http.StatusCreated {
				t.Fatalf("Gitea answered %s", resp.Status)
			}
			repositories = repositories[1:]
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
	return base + "/owner", password
}

func TestTwoMachinesThroughGitea(t *testing.T) {
	owner, password := startGitea(t, "memory", "plain", "sealed")
	runOnServer(t, func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "REMOTE="+owner+"/memory.git", "PLAIN="+owner+"/plain.git", "SEALED="+owner+"/sealed.git", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=credential.helper", "GIT_CONFIG_VALUE_0=!f() { echo username=owner; echo password="+password+"; }; f")
		return nil
	}, filepath.Join("testdata", "erase-on-server.txtar"))
}
