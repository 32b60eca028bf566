package kind

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
)

// A manifest is the Text of a package's case: all that decides a run on it, so that any change gives
// another case. Whoever may see the case may see it. Its JSON must stay as it is, since its digest is stored.
type manifest struct {
	Input, Answer attached
	Files         map[string]attached `json:",omitempty"`
	Args          []string            `json:",omitempty"`
	ValidatorArgs []string            `json:",omitempty"`
	Validator     *validatorSpec      `json:",omitempty"` // nil for the default one
	Worth         problem.Worth
}

// A validatorSpec says how a package's own validator is built and run.
type validatorSpec struct {
	Source      execute.Hash   // of its files, in JSON
	More        []execute.Hash `json:",omitempty"` // further ones, which must accept too
	Interactive bool           `json:",omitempty"`
	Limits      record.Limits
}

func (s *validatorSpec) sources() []execute.Hash { return append([]execute.Hash{s.Source}, s.More...) }

// An attached file is its Head, or else the record.Part with its Hash.
type attached struct {
	Head []byte       `json:",omitempty"`
	Hash execute.Hash `json:",omitempty"`
}

// maxHead is how much of a file a manifest holds. Most cases then need nothing else, and a round stays small.
const maxHead = 8 << 10

func (a attached) read(ctx context.Context, blobs execute.Blobs) ([]byte, error) {
	if a.Hash == "" {
		return a.Head, nil
	}
	data, err := execute.ReadBlob(ctx, blobs, a.Hash)
	if err != nil {
		return nil, fmt.Errorf("load a file of the case: %w", err)
	}
	return data, nil
}

func (a attached) preview() []byte {
	if a.Hash == "" || a.Head == nil {
		return a.Head
	}
	return append(a.Head, "\n[... the rest is left out ...]\n"...)
}

// Preview returns the beginning of the input of a package's case, and of the output that is expected.
// Each is nil where the package's own validator has it to itself.
func Preview(text []byte) (input, expected []byte) {
	var m manifest
	if json.Unmarshal(text, &m) != nil {
		return nil, nil
	} else if m.Validator != nil {
		return m.Input.preview(), nil
	}
	return m.Input.preview(), m.Answer.preview()
}

// DataFiles returns the inputs and answers of a package's cases, named as in a package. Those that take
// the total past a bound are left out, and the manifests still have their hashes.
func DataFiles(cases []record.Case) (files []record.File, err error) {
	room := 256 << 20
	for _, c := range cases {
		var m manifest
		if err := json.Unmarshal(c.Text, &m); err != nil {
			return nil, err
		}
		for i, a := range []attached{m.Input, m.Answer} {
			data := a.Head
			if a.Hash != "" {
				if data, err = partOf(c, a.Hash).Read(); err != nil {
					return nil, err
				}
			}
			if room -= len(data); room < 0 {
				return files, nil
			}
			files = append(files, record.File{Name: "data/" + c.Name + [...]string{".in", ".ans"}[i], Data: data})
		}
	}
	return files, nil
}

// partOf returns the part of a case that its manifest names.
func partOf(c record.Case, hash execute.Hash) record.Part {
	return c.Parts[slices.IndexFunc(c.Parts, func(p record.Part) bool { return p.Hash == string(hash) })]
}
