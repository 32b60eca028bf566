package course

import (
	"errors"
	"strings"
)

var errOpenQuote = errors.New("a quotation mark opens a value and none closes it; remove it, or add the closing one")

// A parser splits text into rows. Lines may end in LF, CRLF or CR.
type parser struct {
	text      string
	delimiter byte
	at, line  int
}

func (p *parser) row() (row, error) {
	r := row{line: p.line}
	for {
		c, err := p.cell()
		if err != nil {
			return r, err
		}
		r.cells = append(r.cells, c)
		if !p.skip(string(p.delimiter)) {
			break
		}
	}
	if p.skip("\r\n") || p.skip("\n") || p.skip("\r") {
		p.line++
	}
	return r, nil
}

func (p *parser) skip(prefix string) bool {
	found := strings.HasPrefix(p.text[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) cell() (cell, error) {
	start := p.at
	for p.skip(" ") {
	}
	var quoted string
	if p.skip(`"`) {
		from := p.at
		for {
			i := strings.IndexByte(p.text[p.at:], '"')
			if i < 0 {
				return cell{}, errOpenQuote
			}
			if p.at += i + 1; !p.skip(`"`) {
				break
			}
		}
		quoted = strings.ReplaceAll(p.text[from:p.at-1], `""`, `"`)
	}
	from := p.at
	for p.at < len(p.text) && p.text[p.at] != p.delimiter && p.text[p.at] != '\n' && p.text[p.at] != '\r' {
		p.at++
	}
	bare := p.text[from:p.at]

	breaks := strings.Count(quoted, "\n") + strings.Count(quoted, "\r") - strings.Count(quoted, "\r\n")
	if breaks > 0 && strings.TrimSpace(bare) != "" {
		// The mark that seemed to close the value opens one in a later row.
		return cell{}, errOpenQuote
	}
	p.line += breaks
	return cell{tidy(decodeCell(quoted + bare)), start, p.at}, nil
}
