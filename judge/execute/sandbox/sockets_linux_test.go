package sandbox

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"testing"

	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestHasNoNetwork(t *testing.T) {
	dir := folder(t)
	tcp, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	defer tcp.Close()
	udp, err := net.ListenPacket("udp4", "127.0.0.1:0")
	must(t, err)
	defer udp.Close()
	stream, err := net.Listen("unix", dir+"/s")
	must(t, err)
	defer stream.Close()
	abstract, err := net.Listen("unix", "@"+dir)
	must(t, err)
	defer abstract.Close()
	datagram, err := net.ListenPacket("unixgram", dir+"/d")
	must(t, err)
	defer datagram.Close()
	must(t, os.Chmod(dir+"/s", 0o777))
	must(t, os.Chmod(dir+"/d", 0o777))
	guarded(t, func(t *testing.T, boxes map[Level]*Box) {
		for name, address := range map[string]string{"unixgram": dir + "/d", "unixgram-message": dir + "/d", "unix-abstract": "@" + dir,
			"unix": dir + "/s", "unix-by-link": dir + "/s", "unix-from-folder": dir, "unix-by-descriptor": dir + "/s",
			"tcp": strconv.Itoa(tcp.Addr().(*net.TCPAddr).Port), "udp": strconv.Itoa(udp.LocalAddr().(*net.UDPAddr).Port)} {
			job := act(t, name, address)
			job.Read = append(job.Read, dir)
			refused(t, boxes, func() Job { return job })
		}
	})
}

func TestTalksToItselfOverSockets(t *testing.T) {
	at(t, []Level{Namespaces, None}, func(t *testing.T, box *Box) {
		for _, address := range []string{"relative", Dir + "/absolute", fmt.Sprint("@mazejudge-test-", os.Getpid())} {
			prints(t, box, act(t, "talk-to-itself", address), "")
		}
	})
}

func TestSocketsHideNothingFromTheLimits(t *testing.T) {
	box := open(t, Namespaces)
	for _, c := range []struct {
		act             string
		allowed, beyond int
	}{{"pass-pipes-unread", 200, 300}, {"pass-one-unread", maxPassed, maxPassed + 1}} {
		prints(t, box, act(t, c.act, c.allowed), "")
		if r := expect(t, box, act(t, c.act, c.beyond), Exited); r.ExitCode == 0 {
			t.Errorf("%s %d was not refused", c.act, c.beyond)
		}
	}
	for connections, ending := range map[int]Ending{20: Exited, 200: MemoryLimit} {
		job := act(t, "connect-unaccepted", connections)
		job.Limits.Memory = 32 << 20
		if r := expect(t, box, job, ending); r.ExitCode != 0 {
			t.Error(describe(r))
		}
	}
}

// From Python 3.14 on, forkserver is the default.
func TestPythonForkserver(t *testing.T) {
	slow(t)
	job := shell("exec " + need.Tool(t, "/usr/bin/python3") + " a.py")
	job.Files = []File{{Name: "a.py", Data: []byte(`import multiprocessing as mp
def answer(pipe): pipe.send(pipe.recv() + 1)
if __name__ == "__main__":
    mp.set_start_method("forkserver")
    with mp.Pool(2) as pool, mp.Manager() as manager:
        total = sum(manager.list(pool.map(abs, [-1, -2, -3])))
    for _ in range(100):  # more pipes and descriptors than it may have at one time
        ours, theirs = mp.Pipe()
        child = mp.Process(target=answer, args=(theirs,))
        child.start(), ours.send(total), child.join()
        total = ours.recv()
    print(total)
`)}}
	at(t, []Level{Namespaces, None}, func(t *testing.T, box *Box) {
		if r := prints(t, box, job, "106\n"); len(r.StderrLog) > 0 || r.Disturbed() {
			t.Error(describe(r))
		}
	})
}
