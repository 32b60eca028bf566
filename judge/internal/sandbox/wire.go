package sandbox

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"io"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// A request is the part of a Job that the helper needs. The entry's
// descriptors travel beside it.
type request struct {
	Serial                uint64 // Counts from 1; it names the run on the stop pipe.
	Argv, Env, Read, Hide []string
	Files                 []File
	Collect               string
	Limits                Limits
}

// A reply answers a request. The helper also sends one when it is ready.
type reply struct {
	Result  Result
	Failure string // The helper's own failure, after which it exits.
}

// A wire is one end of the socket between judge and helper. A message is a
// length and that many bytes of a gob stream.
type wire struct {
	fd      int
	in, out bytes.Buffer
	encoder *gob.Encoder
	decoder *gob.Decoder
}

const lengthSize = 8

func newWire(fd int) *wire {
	w := &wire{fd: fd}
	w.encoder, w.decoder = gob.NewEncoder(&w.out), gob.NewDecoder(&w.in)
	return w
}

func send[M request | reply](w *wire, message *M, fds []int) error {
	defer release(&w.out)
	w.out.Write(make([]byte, lengthSize))
	if err := w.encoder.Encode(message); err != nil {
		return err
	}
	data := w.out.Bytes()
	binary.NativeEndian.PutUint64(data, uint64(len(data)-lengthSize))
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	for len(data) > 0 {
		n, err := retry(func() (int, error) { return unix.SendmsgN(w.fd, data, rights, nil, 0) })
		if err != nil {
			return err
		}
		data, rights = data[n:], nil
	}
	return nil
}

func receive[M request | reply](w *wire, message *M) (fds []int, err error) {
	defer release(&w.in)
	var length [lengthSize]byte
	rights := make([]byte, unix.CmsgSpace(4*(3+maxExtra)))
	n, err := retry(func() (int, error) {
		n, size, _, _, err := unix.Recvmsg(w.fd, length[:], rights, 0)
		if err == nil {
			rights = rights[:size]
		}
		return n, err
	})
	if err != nil {
		return nil, err
	}
	if fds, err = parseRights(rights); err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(descriptor(w.fd), length[n:]); err != nil {
		return nil, err
	}
	size := int(binary.NativeEndian.Uint64(length[:]))
	data := slices.Grow(w.in.AvailableBuffer(), size)[:size]
	if _, err := io.ReadFull(descriptor(w.fd), data); err != nil {
		return nil, err
	}
	w.in = *bytes.NewBuffer(data)
	return fds, w.decoder.Decode(message)
}

func parseRights(rights []byte) ([]int, error) {
	messages, err := unix.ParseSocketControlMessage(rights)
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	for _, fd := range fds {
		syscall.CloseOnExec(fd)
	}
	return fds, err
}

// release empties a buffer, and lets go of one that a large message has grown.
func release(b *bytes.Buffer) {
	if b.Reset(); b.Cap() > 1<<20 {
		*b = bytes.Buffer{}
	}
}
