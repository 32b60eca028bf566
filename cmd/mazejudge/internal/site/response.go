package site

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// A client must take each piece of a reply within this time. A limit on the whole reply would cut streams.
const (
	writeTimeout = 30 * time.Second
	writePiece   = 256 << 10
)

// A response notes its status for the log, and gives up on a client that has stopped reading.
type response struct {
	http.ResponseWriter
	request *request
	control *http.ResponseController
	status  int
}

func newResponse(w http.ResponseWriter, r *request) *response {
	return &response{ResponseWriter: w, request: r, control: http.NewResponseController(w)}
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *response) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(data []byte) (written int, err error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	defer w.control.SetWriteDeadline(time.Time{})
	for piece := range slices.Chunk(data, writePiece) {
		w.startClock()
		n, err := w.ResponseWriter.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *response) FlushError() error {
	defer w.control.SetWriteDeadline(time.Time{})
	w.startClock()
	return w.control.Flush()
}

func (w *response) Flush() { w.FlushError() }

func (w *response) startClock() { w.control.SetWriteDeadline(time.Now().Add(writeTimeout)) }
