//go:build e2e && unix

package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const sshdConfig = `ListenAddress 127.0.0.1:%[2]d
HostKey %[1]s/host
AuthorizedKeysFile %[1]s/key.pub
AuthenticationMethods publickey
PidFile none
StrictModes no
PermitUserRC no
DisableForwarding yes
SetEnv HOME=%[1]s
LogLevel ERROR
`

// The client's settings name the server memory. The other names reach it in ways that must fail.
const sshConfig = `Host wrong-key
  IdentityFile %[1]s/other
Host locked-key
  IdentityFile %[1]s/locked
Host unknown-host
  UserKnownHostsFile /dev/null
Host * !wrong-key !locked-key
  IdentityFile %[1]s/key
Host *
  HostName 127.0.0.1
  Port %[2]d
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile %[1]s/known_hosts
  GlobalKnownHostsFile /dev/null
`

// startSSH runs a real sshd on loopback until the test ends, with keys of its
// own. It returns its port, and the folder that has the client's settings.
func startSSH(t *testing.T) (port int, dir string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir = t.TempDir()
	write := func(name string, data []byte) { must(os.WriteFile(filepath.Join(dir, name), data, 0o600)) }
	for _, name := range []string{"host", "key", "other"} {
		must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(dir, name)).Run())
	}
	key, err := os.ReadFile(filepath.Join(dir, "key"))
	write("locked", key)
	must(errors.Join(err, exec.Command("ssh-keygen", "-q", "-p", "-N", "a passphrase", "-f", filepath.Join(dir, "locked")).Run()))

	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	port = free.Addr().(*net.TCPAddr).Port
	host, err := os.ReadFile(filepath.Join(dir, "host.pub"))
	must(errors.Join(err, free.Close()))
	write("known_hosts", fmt.Appendf(nil, "[127.0.0.1]:%d %s", port, host))
	write("sshd_config", fmt.Appendf(nil, sshdConfig, dir, port))
	write("ssh_config", fmt.Appendf(nil, sshConfig, dir, port))

	server := exec.CommandContext(t.Context(), "sshd", "-D", "-e", "-f", filepath.Join(dir, "sshd_config"))
	server.Args[0] = server.Path // It runs itself again by this name.
	server.Stderr = t.Output()
	server.WaitDelay = time.Second
	must(server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // The test's context has killed it.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		conn, err := net.Dial("tcp", free.Addr().String())
		if err == nil {
			must(conn.Close())
			return port, dir
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func TestThroughSSH(t *testing.T) {
	port, dir := startSSH(t)
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	runOnServer(t, func(env *testscript.Env) error {
		bare := filepath.Join(dir, filepath.Base(env.WorkDir)+".git")
		env.Vars = append(env.Vars, "BARE="+bare, fmt.Sprintf("REMOTE=ssh://%s@127.0.0.1:%d%s", me.Username, port, bare),
			"GIT_SSH_COMMAND=ssh -F "+filepath.Join(dir, "ssh_config"))
		return exec.Command("git", "init", "--quiet", "--bare", bare).Run()
	}, filepath.Join("testdata", "ssh.txtar"))
}
