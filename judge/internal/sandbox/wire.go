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
	Serial              uint64 // Counts from 1; it names the run on the stop pipe.
	Argv, Env           []string
	Read, Private, Hide []string
	Files               []File
	Collect             string
	Limits              Limits
}

// A reply answers a request. The helper also sends one when it is ready.
type reply struct {
	Result  Result
	Failure string // The helper's own failure, after which it exits.
}

// A wire is one end of the socket between judge and helper. A message is a
// length and that many bytes: a value in a gob stream, and then the contents of
// its files, each after its length. Gob would copy the contents several times.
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

// A message is a request or a reply.
type message interface{ files() *[]File }

func (r *request) files() *[]File { return &r.Files }
func (r *reply) files() *[]File   { return &r.Result.Files }

// send writes m, and takes the contents out of its files.
func (w *wire) send(m message, fds []int) error {
	files, size := *m.files(), 0
	headers := slices.Clone(files)
	for i, f := range files {
		headers[i].Data = nil
		size += lengthSize + len(f.Data)
	}
	*m.files() = headers
	w.out.Reset()
	if err := w.encoder.Encode(m); err != nil {
		return err
	}
	data := append(make([]byte, lengthSize, lengthSize+w.out.Len()+size), w.out.Bytes()...)
	for _, f := range files {
		data = append(binary.NativeEndian.AppendUint64(data, uint64(len(f.Data))), f.Data...)
	}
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

func (w *wire) receive(m message) (fds []int, err error) {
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
	data := make([]byte, binary.NativeEndian.Uint64(length[:]))
	if _, err := io.ReadFull(descriptor(w.fd), data); err != nil {
		return nil, err
	}
	w.in = *bytes.NewBuffer(data)
	defer func() { w.in = bytes.Buffer{} }()
	if err := w.decoder.Decode(m); err != nil {
		return nil, err
	}
	files := *m.files()
	for i := range files {
		size := binary.NativeEndian.Uint64(w.in.Next(lengthSize))
		files[i].Data = slices.Clip(w.in.Next(int(size)))
	}
	return fds, nil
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
