package kind

import (
	"context"
	"io"
	"os"

	"github.com/mazejudge/mazejudge/judge/execute/referee"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
)

// A match is an entry's job against a referee inside the judge.
type match struct {
	job        sandbox.Job
	processor  referee.Processor // that the two share, if any
	ownChannel bool              // They talk over descriptors 3 and 4, not standard input and output.
}

// play runs the job while serve referees it, as in referee.Connect.
func (m match) play(ctx context.Context, box *sandbox.Box, serve func(requests io.Reader, replies io.Writer) (stop bool)) (r sandbox.Result, err error) {
	m.job.Processors = m.processor.Numbers()
	var partner sandbox.Partner
	err = referee.Connect(ctx, func(ctx context.Context, in, out *os.File) (err error) {
		if m.ownChannel {
			m.job.Extra = []*os.File{out, in}
		} else {
			m.job.Stdin, m.job.Stdout = in, out
		}
		r, err = box.Run(ctx, m.job)
		return err
	}, func(requests io.Reader, replies io.Writer) (stop bool) {
		done := sandbox.MeasurePartner()
		m.processor.Serve(requests, func(requests io.Reader) { stop = serve(requests, replies) })
		partner = done()
		return stop
	})
	r.Partners = append(r.Partners, partner)
	return r, err
}
