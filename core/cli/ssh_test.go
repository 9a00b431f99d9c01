//go:build linux

package cli

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

// openSSH finds the folder into which `npm test` installs sshd, and a library that gives it accounts of its own.
func openSSH(t *testing.T) string {
	prefix, err := filepath.Abs("../../.cache/sshd")
	if err == nil {
		_, err = os.Stat(prefix + "/lib/libnss_wrapper.so")
	}
	if err != nil {
		const message = "there is no sshd in .cache: run `npm test -- go`"
		if os.Getenv("CI") == "true" {
			t.Fatal(message)
		}
		t.Skip(message)
	}
	return prefix
}

// serve listens on loopback until the script ends, and gives the port.
func serve(ts *testscript.TestScript, handle func(*net.TCPConn)) int {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	ts.Check(err)
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			running.Go(func() { handle(conn); _ = conn.Close() })
		}
	})
	// So a script that leaves an ssh behind never ends.
	ts.Defer(func() { _ = listener.Close(); running.Wait() })
	return listener.Addr().(*net.TCPAddr).Port
}

// typing QUESTION ANSWER PROGRAM ARG... runs a program on a terminal, and answers it. Ssh discards what is typed ahead.
func typing(ts *testscript.TestScript, _ bool, args []string) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	ts.Check(err)
	ts.Defer(func() { _ = keyboard.Close() })
	ts.Check(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	ts.Check(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	ts.Check(err)
	command := exec.Command(args[2], args[3:]...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = ts.MkAbs("."), terminal, terminal, terminal
	command.SysProcAttr = &unix.SysProcAttr{Setsid: true, Setctty: true}
	for _, variable := range []string{"PATH", "HOME", "WORK", "GIT_CONFIG_NOSYSTEM", "SSH_ASKPASS", "DISPLAY"} {
		command.Env = append(command.Env, variable+"="+ts.Getenv(variable))
	}
	ts.Check(errors.Join(command.Start(), terminal.Close()))
	screen, answered := "", 0
	for chunk := make([]byte, 4096); err == nil; {
		var n int
		n, err = keyboard.Read(chunk)
		if screen += string(chunk[:n]); strings.Count(screen, args[0]) > answered {
			answered++
			_, err = keyboard.WriteString(args[1] + "\n")
		}
	}
	if err := command.Wait(); err != nil || answered == 0 {
		ts.Fatalf("%v, after %d answers:\n%s", err, answered, screen)
	}
}

// TestSSH gives its scripts the command sshd, which starts the hosts "forge" and "silent", and an ssh that knows no others.
func TestSSH(t *testing.T) {
	prefix, params := openSSH(t), scripts("testdata/ssh")
	params.Cmds["typing"] = typing
	params.Cmds["sshd"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		work := ts.Getenv("WORK")
		write := func(name, text string) {
			ts.Check(os.WriteFile(work+"/"+name, []byte(strings.ReplaceAll(text, "~", work)), 0o700))
		}
		ts.Check(os.Mkdir(work+"/bin", 0o700))
		ts.Setenv("PATH", strings.Join([]string{work + "/bin", ts.Getenv("PATH"), prefix + "/bin"}, ":"))
		ts.Check(ts.Exec("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", work+"/host"))
		write("passwd", fmt.Sprintf("git:x:%d:%d::~:/bin/sh\nsshd:x:65533:65533::/:/bin/false\n", os.Getuid(), os.Getgid()))
		write("group", fmt.Sprintf("git:x:%d:\n", os.Getgid()))
		write("sshd_config", "HostKey ~/host\nAuthorizedKeysFile ~/key.pub\nStrictModes no\nPermitRootLogin yes\nLogLevel VERBOSE\nSetEnv \"PATH="+os.Getenv("PATH")+"\"\n")
		server := func(args ...string) *exec.Cmd {
			command := exec.Command(prefix+"/bin/sshd", append(args, "-f", work+"/sshd_config")...)
			command.Env = []string{"LD_PRELOAD=" + prefix + "/lib/libnss_wrapper.so", "NSS_WRAPPER_PASSWD=" + work + "/passwd", "NSS_WRAPPER_GROUP=" + work + "/group"}
			return command
		}
		if said, err := server("-t").CombinedOutput(); err != nil {
			// Root's sshd confines itself to an empty folder, whose name is built in.
			folder, missing := strings.CutPrefix(strings.TrimSpace(string(said)), "Missing privilege separation directory: ")
			if !missing {
				ts.Fatalf("sshd: %v\n%s", err, said)
			}
			ts.Check(os.MkdirAll(folder, 0o755))
		}
		forge := serve(ts, func(conn *net.TCPConn) {
			if socket, err := conn.File(); err == nil {
				command := server("-i", "-E", work+"/sshd.log")
				command.Stdin, command.Stdout = socket, socket
				_, _ = command.Run(), socket.Close()
			}
		})
		silent := serve(ts, func(conn *net.TCPConn) { _, _ = io.Copy(io.Discard, conn) })
		write("ssh_config", fmt.Sprintf(`Host forge
Port %d
Host silent
Port %d
Host *
HostName 127.0.0.1
User git
IdentityFile ~/key
IdentityAgent none
UserKnownHostsFile ~/known_hosts
GlobalKnownHostsFile /dev/null
`, forge, silent))
		write("bin/ssh", "#!/bin/sh\nexec '"+prefix+"/bin/ssh' -F '~/ssh_config' \"$@\"\n")
	}
	testscript.Run(t, params)
}
