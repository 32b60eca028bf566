package sandbox

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestProbe(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		gaps, err := Probe(box.level)
		if err != nil || (len(gaps) == 0) != (box.level == Namespaces) {
			t.Errorf("gaps %q, error %v", gaps, err)
		}
	})
	if _, err := Probe("chroot"); err == nil || !strings.Contains(err.Error(), `"chroot"`) {
		t.Errorf("an unknown level gave %v", err)
	}
}

func TestJudgesMistakesAreErrors(t *testing.T) {
	box := open(t, None)
	for name, spoil := range map[string]func(*Job){
		"no command":       func(j *Job) { j.Argv = nil },
		"relative command": func(j *Job) { j.Argv[0] = "sh" },
		"no limit":         func(j *Job) { j.Limits.Memory = 0 },
		"relative path":    func(j *Job) { j.Hide = []string{"contest"} },
		"climbing file":    func(j *Job) { j.Files = []File{{Name: "../x"}} },
		"climbing collect": func(j *Job) { j.Collect = "../x" },
		"file twice":       func(j *Job) { j.Files = []File{{Name: "x"}, {Name: "x"}} },
	} {
		job := shell("true")
		spoil(&job)
		if _, err := box.Run(t.Context(), job); err == nil {
			t.Errorf("%s: no error", name)
		}
		prints(t, box, shell("echo fine"), "fine\n")
	}
}

// truncatedExecutable returns a program that ends inside the name of its dynamic loader.
func truncatedExecutable(t *testing.T) string {
	data, err := os.ReadFile(act(t, "nothing", 0).Argv[0])
	must(t, err)
	before, _, _ := strings.Cut(string(data), "/ld-")
	return before
}

func TestEndings(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		if r := expect(t, box, shell("exit 127"), Exited); r.ExitCode != 127 || r.Forked || r.Disturbed() {
			t.Error(describe(r))
		}
		if r := expect(t, box, act(t, "abort", 0), Signaled); r.Signal != syscall.SIGABRT || r.Disturbed() {
			t.Error(describe(r))
		}
		for content, cause := range map[string]string{"junk": "exec format error", "#!/no/such/shell\n": "no such file or directory",
			truncatedExecutable(t): "input/output error"} {
			job := Job{Argv: []string{Dir + "/entry"}, Files: []File{{Name: "entry", Data: []byte(content), Executable: true}}, Limits: roomy}
			if r := expect(t, box, job, NotStarted); r.StartError != cause {
				t.Error(describe(r))
			}
		}
	})
}

func TestEnvironment(t *testing.T) {
	t.Setenv("ORGANISERS_SECRET", "1")
	at(t, allLevels, func(t *testing.T, box *Box) {
		job := shell(`test "$1" = "$PWD/a" && test "$B" = "$PWD/b" && : >"$TMPDIR/t" && echo "$HOME$ORGANISERS_SECRET"`, Dir+"/a")
		job.Env = []string{"B=" + Dir + "/b", "HOME=/given"}
		prints(t, box, job, "/given\n")
		prints(t, box, shell("cat /dev/stdin /dev/null; head -c 3 /dev/zero >/dev/stdout; head -c 2 /dev/urandom | wc -c"), "\x00\x00\x002\n")
	})
}

func TestOnlyTheGivenDescriptorsAreOpen(t *testing.T) {
	leaked, err := syscall.Open("/dev/null", syscall.O_RDONLY, 0)
	must(t, err)
	defer syscall.Close(leaked)
	at(t, allLevels, func(t *testing.T, box *Box) { prints(t, box, act(t, "descriptors", 0), "0 1 2 ") })
}

func TestOutputIsCut(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		job := shell("seq 200000; seq 200000 >&2")
		job.KeepStdout, job.Limits.Output = 14, 1000
		r := prints(t, box, job, "199999\n200000\n")
		for _, log := range [][]byte{r.StdoutLog, r.StderrLog} {
			if len(log) > 32<<10 || !bytes.HasPrefix(log, []byte("1\n2\n")) || !bytes.HasSuffix(log, r.Stdout) || !bytes.Contains(log, []byte("bytes cut")) {
				t.Errorf("a log of %d bytes: %.20q", len(log), log)
			}
		}
		if r.StdoutSize != 1288895 {
			t.Errorf("size %d", r.StdoutSize)
		}
		for script, ending := range map[string]Ending{"head -c 1000 /dev/zero": Exited, "head -c 1001 /dev/zero": OutputLimit, "yes": OutputLimit} {
			job = shell(script)
			job.StdoutIsAnswer, job.Limits.Output = true, 1000
			expect(t, box, job, ending)
		}
	})
}

func TestReadingItsOwnOutputDoesNotStallTheJudge(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		for range 4 {
			expect(t, box, shell("exec 3</dev/stdout; cat <&3 >/dev/null & for i in $(seq 2000); do echo; done"), Exited)
		}
	})
}

func TestPipesAndStopping(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		questions, ask, err := os.Pipe()
		must(t, err)
		answers, answer, err := os.Pipe()
		must(t, err)
		defer ask.Close()
		defer answers.Close()
		defer questions.Close()
		ctx, cancel := context.WithCancel(t.Context())
		heard := make(chan string, 1)
		go func() {
			fmt.Fprint(ask, "one\ntwo\n")
			line, _ := bufio.NewReader(answers).ReadString('\n')
			heard <- line
			cancel()
		}()
		job := shell(`echo so far; read a; read b <&3; echo $a $b >&4; sleep 20`)
		job.Stdin, job.Extra = questions, []*os.File{questions, answer}
		r, err := box.Run(ctx, job)
		answer.Close()
		if line := <-heard; err != nil || line != "one two\n" || r.Ending != Stopped || string(r.Stdout) != "so far\n" || r.Wall == 0 || r.Disturbed() {
			t.Fatalf("heard %q, error %v, %s", line, err, describe(r))
		}
		if _, err := io.ReadAll(answers); err != nil { // It would hang if anything still held the pipe.
			t.Error(err)
		}
		prints(t, box, shell("sleep 0.03; echo next"), "next\n")
	})
}

func TestStartsOnItsProcessors(t *testing.T) {
	var allowed unix.CPUSet
	must(t, unix.SchedGetaffinity(0, &allowed))
	first := 0
	for !allowed.IsSet(first) {
		first++
	}
	at(t, []Level{Namespaces, Landlock}, func(t *testing.T, box *Box) {
		job := shell("nproc")
		job.Processors = []int{first}
		prints(t, box, job, "1\n")
		prints(t, box, shell("nproc"), fmt.Sprintln(allowed.Count()))
	})
}

func TestSkipsSleeps(t *testing.T) {
	at(t, []Level{Namespaces, Landlock}, func(t *testing.T, box *Box) {
		job := shell("sleep 3600 && echo awake")
		job.SkipSleeps = true
		prints(t, box, job, "awake\n")
	})
}
