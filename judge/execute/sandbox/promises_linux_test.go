package sandbox

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// refused checks that an attempt works at level None, which is the control,
// and at no other. Each level gets a new job.
func refused(t *testing.T, boxes map[Level]*Box, attempt func() Job) {
	t.Helper()
	for level, box := range boxes {
		job := attempt()
		if r := expect(t, box, job, Exited); (r.ExitCode == 0) != (level == None) {
			t.Errorf("%s at %s: %s", job.Argv[1:], level, describe(r))
		}
	}
}

// guarded runs test for each guarded level, with a box of it and one for the control.
// Root's entries are another user, who would fail anyway, so TestAsAnotherUser has the controls.
func guarded(t *testing.T, test func(t *testing.T, boxes map[Level]*Box)) {
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		boxes := map[Level]*Box{box.level: box}
		if !asRoot {
			boxes[None] = open(t, None)
		}
		test(t, boxes)
	})
}

func TestReadsOnlyWhatItIsGiven(t *testing.T) {
	home := folder(t, "secret", "toolchain/v1/compiler", "app/shown", "app/contest/database", "app/contest/built/entry", "app/key")
	must(t, os.Symlink("v1", home+"/toolchain/current"))
	must(t, os.Symlink(home+"/secret", home+"/app/leak"))
	attempt := func(t *testing.T, name, path string) Job {
		job := act(t, name, home+path)
		job.Read = append(job.Read, home+"/toolchain/current", home+"/app", home+"/app/contest/built", home+"/missing")
		job.Private, job.Hide = []string{home, home + "/app/contest"}, []string{home + "/app/key", "/missing"}
		return job
	}
	guarded(t, func(t *testing.T, boxes map[Level]*Box) {
		for _, path := range []string{"/secret", "/app/leak", "/app/contest/database", "/app/key", "/toolchain/v1/../../secret"} {
			refused(t, boxes, func() Job { return attempt(t, "read", path) })
		}
		refused(t, boxes, func() Job { return act(t, "read", "/etc/passwd") })
		for _, box := range boxes {
			for _, path := range []string{"/toolchain/current/compiler", "/app/shown", "/app/contest/built/entry"} {
				prints(t, box, attempt(t, "read", path), "")
			}
		}
		// The next job is not given the same.
		refused(t, boxes, func() Job { return act(t, "read", home+"/app/shown") })
		refused(t, boxes, func() Job { return act(t, "list", home) })
		refused(t, boxes, func() Job { return act(t, "open-for-ioctl", home+"/secret") })
	})
}

func TestHiddenStaysHiddenWhateverIsRead(t *testing.T) {
	top := folder(t, "contest/data", "contest/notes", "contest/database", "contest/entries/rival/main.c")
	contest := top + "/contest"
	must(t, os.Symlink("contest/entries", top+"/alias"))
	attempt := func(t *testing.T, granted, path string) Job {
		job := act(t, "read", contest+path)
		job.Read = append(job.Read, top+granted)
		job.Private, job.Hide = []string{contest}, []string{contest + "/database", top + "/alias"}
		return job
	}
	guarded(t, func(t *testing.T, boxes map[Level]*Box) {
		for _, granted := range []string{"", "/contest", "/contest/data", "/contest/database", "/contest/entries",
			"/contest/entries/rival", "/contest/entries/rival/main.c", "/alias/rival", "/contest/entries/.."} {
			for _, path := range []string{"/notes", "/database", "/entries/rival/main.c"} {
				refused(t, boxes, func() Job { return attempt(t, granted, path) })
			}
		}
		for _, box := range boxes {
			prints(t, box, attempt(t, "/contest/data", "/data"), "")
		}
	})
}

func TestHidesPartOfTheSystem(t *testing.T) {
	guarded(t, func(t *testing.T, boxes map[Level]*Box) {
		job := shell("ls /usr/include | grep -q .")
		for _, box := range boxes {
			prints(t, box, job, "")
		}
		job.Hide, job.Private = []string{"/usr/include"}, []string{"/"}
		refused(t, boxes, func() Job { return job })
	})
}

func TestSeesARebuiltFolder(t *testing.T) {
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		built := folder(t)
		for _, version := range []string{"first", "second"} {
			must(t, os.RemoveAll(built))
			must(t, os.Mkdir(built, 0o755))
			must(t, os.WriteFile(built+"/entry", []byte(version), 0o644))
			job := shell(`cat "$1/entry"`, built)
			job.Read = []string{built}
			prints(t, box, job, version)
		}
	})
}

func TestAViewKeepsNothingOfEarlierOnes(t *testing.T) {
	slow(t)
	one, other := folder(t, "a/file", "b/deep/file", "file"), folder(t, "file")
	must(t, os.Symlink(one+"/b", other+"/link"))
	paths := []string{one, one + "/a", one + "/b", one + "/b/deep", one + "/file", other, other + "/link", "/etc/passwd", "/usr/include", "/usr/include/linux", "/var"}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) (chosen []string) {
		for _, i := range random.Perm(len(paths))[:random.IntN(most+1)] {
			chosen = append(chosen, paths[i])
		}
		return chosen
	}
	at(t, []Level{Namespaces}, func(t *testing.T, used *Box) {
		for range 25 {
			job := shell(`ls -A / /etc /tmp; ls -RA "$1" "$2"; for p; do [ -w "$p" ] && echo "writable $p"; done; ls /usr/include | wc -l; cut -d' ' -f5,6 /proc/self/mountinfo | sort`, one, other, "/", "/etc")
			job.Read, job.Private, job.Hide, job.KeepStdout = some(4), some(2), some(1), 1<<20
			fresh := open(t, Namespaces)
			want := string(expect(t, fresh, job, Exited).Stdout)
			must(t, fresh.Close())
			if strings.Contains(want, "writable") {
				t.Fatalf("with %v the entry can write outside its scratch space:\n%s", job.Read, want)
			}
			prints(t, used, job, want)

			// An entry takes the names that the next view needs, and closes what it can.
			job.Argv = shell(`for p; do chmod 0 "$p"; mv "$p" /tmp/moved || mkdir -p "$p/a" || rmdir "$p"; done; ln -s /usr /tmp/link; chmod 0 . /tmp`, one, other).Argv
			run(t, used, job)
		}
	})
}

func TestChangesNothingOutside(t *testing.T) {
	state := func(path string) string {
		var s unix.Stat_t
		err := unix.Lstat(path, &s)
		return fmt.Sprint(err, s.Mode, s.Size, s.Nlink, s.Mtim, s.Ctim)
	}
	at(t, allLevels, func(t *testing.T, box *Box) {
		for _, name := range []string{"append", "truncate", "open-truncating", "chmod", "fchmod", "chmod-by-link", "wide-number", "utime", "xattr", "link", "rename", "unlink"} {
			path := folder(t, "file") + "/file"
			if name == "xattr" && unix.Setxattr(path, "user.works", nil, 0) != nil {
				continue
			}
			must(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
			before := state(path)
			job := act(t, name, path)
			job.Read = append(job.Read, filepath.Dir(path))
			r := expect(t, box, job, Exited)
			if box.level == None && !asRoot && r.ExitCode != 0 || box.level != None && state(path) != before {
				t.Errorf("%s: status %d, file was %s, is %s", name, r.ExitCode, before, state(path))
			}
		}
		dir := folder(t)
		job := shell(`touch "$1/new"; mkdir "$1/sub"`, dir)
		job.Read = []string{dir}
		run(t, box, job)
		if made, _ := os.ReadDir(dir); (len(made) > 0) != (box.level == None) {
			t.Errorf("it made %v", made)
		}
	})
}

// bystander starts a process, in a group of its own, for entries to aim at.
func bystander(t *testing.T) int {
	sleep := exec.Command("sleep", "60")
	sleep.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, sleep.Start())
	t.Cleanup(func() {
		sleep.Process.Kill()
		sleep.Wait()
	})
	return sleep.Process.Pid
}

func TestCannotReachOtherProcesses(t *testing.T) {
	acts := []string{"kill", "killpg", "tkill", "tgkill", "sigqueue", "sigio", "pidfd", "renice", "prlimit", "pin", "environ", "cmdline", "descriptor"}
	if scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope"); len(scope) == 0 || scope[0] == '0' {
		acts = append(acts, "trace")
	}
	guarded(t, func(t *testing.T, boxes map[Level]*Box) {
		pid := bystander(t)
		for _, name := range acts {
			refused(t, boxes, func() Job { return act(t, name, pid) })
			for level, box := range boxes {
				// The helper is the entry's parent, whatever its number is there.
				job := act(t, name, 0)
				job.Argv = []string{"/bin/sh", "-c", `exec "$0" "$1" $PPID`, job.Argv[0], name}
				if level != None && expect(t, box, job, Exited).ExitCode == 0 {
					t.Errorf("%s reached the helper", name)
				}
			}
		}
	})
}

func TestSignalsItsOwnProcesses(t *testing.T) {
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		for script, want := range map[string]string{
			"sleep 20 & kill $!; wait $!; echo $?":                                  "143\n",
			"sleep 20 & kill -STOP $!; kill -CONT $!; kill -9 $!; wait $!; echo $?": "137\n",
			"trap 'echo heard' USR1; kill -USR1 0; kill -USR1 -$$":                  "heard\nheard\n",
			"timeout 0.02 sleep 20; echo $?":                                        "124\n",
		} {
			if r := prints(t, box, shell(script), want); r.Disturbed() {
				t.Errorf("%s: disturbed", script)
			}
		}
	})
}

func TestLeavesNothingForTheNextRun(t *testing.T) {
	guarded(t, func(t *testing.T, boxes map[Level]*Box) {
		file := folder(t, "file") + "/file"
		for _, name := range []string{"shm", "mqueue", "keyring", "abstract", "own-filter", "memfd", "map-zero", "untraced", "watch", "lease"} {
			job := act(t, name, "")
			if name == "watch" || name == "lease" {
				job.Argv[2], job.Read = file, append(job.Read, file)
			}
			if name == "keyring" && !asRoot && run(t, boxes[None], job).ExitCode != 0 {
				continue // A container refuses it already.
			}
			if name == "abstract" && boxes[Namespaces] != nil {
				continue // There the name is the box's own, and goes with the socket.
			}
			refused(t, boxes, func() Job { return job })
		}
	})
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		const look = `find "$HOME" -mindepth 1 -printf '%P %m\n'; stat -c %a "$HOME"; find . ~ -maxdepth 0 -atime +1`
		fresh := string(run(t, box, shell(look)).Stdout)
		for _, script := range []string{"touch a ~/b; touch -d 2001-01-01 . ~", "mkdir ~/c; touch ~/c/d; chmod 500 ~/c . ~", "w=$PWD; cd; rmdir $w; ln -s /usr $w"} {
			if r := run(t, box, shell(script+"; "+look)); string(r.Stdout) == fresh {
				t.Fatalf("the control left nothing: %s", describe(r))
			}
			prints(t, box, shell(look), fresh)
		}
	})
}

func TestHasNoPrivilege(t *testing.T) {
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		prints(t, box, act(t, "capabilities", 0), "0")
		if box.level != Namespaces {
			return
		}
		prints(t, box, shell("id -u; id -g"), "65534\n65534\n")
		path := folder(t, "file") + "/file"
		must(t, os.Chmod(path, 0o660))
		job := act(t, "read", path)
		job.Read = append(job.Read, path)
		if r := run(t, box, job); (r.ExitCode == 0) == (os.Geteuid() == 0) {
			t.Errorf("reading a private file of user %d: %s", os.Geteuid(), describe(r))
		}
	})
}

func TestHarmlessCallsWorkAsOutside(t *testing.T) {
	job := act(t, "harmless-calls", 0)
	outside, err := exec.Command(job.Argv[0], job.Argv[1:]...).Output()
	must(t, err)
	at(t, guardedLevels, func(t *testing.T, box *Box) { prints(t, box, job, string(outside)) })
}

func TestAnUnknownReferralIsRefused(t *testing.T) {
	for _, reason := range []referral{0, chmodDescriptor + 1} {
		if _, err := new(tracer).decide(0, &syscallInfo{referral: reason}); err != unix.ENOSYS {
			t.Errorf("referral %d: %v", reason, err)
		}
	}
}
