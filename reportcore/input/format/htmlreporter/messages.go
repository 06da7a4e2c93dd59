package htmlreporter

import (
	"cmp"
	"context"

	"pytest-report-lsp/reportcore/system/parallel"
)

// message is a case's message as the file has it, in quotes.
type message struct {
	index  int
	quoted []byte
}

// bytesPerShare of messages are worth handing to another processor.
const bytesPerShare = 256 << 10

// decodeMessages comes after the records, so that several can be decoded at once. They can be most of a report.
func (p *parser) decodeMessages() error {
	var shares [][]message
	start, size := 0, 0
	for i, m := range p.messages {
		if size += len(m.quoted); size >= bytesPerShare || i == len(p.messages)-1 {
			shares, start, size = append(shares, p.messages[start:i+1]), i+1, 0
		}
	}
	failures := make([]error, len(shares))
	err := parallel.Each(context.Background(), parallel.Cores, len(shares), func(c *cursor, share int) {
		for _, m := range shares[share] {
			c.text, c.at = m.quoted, 0
			text, err := c.scalar()
			p.cases[m.index].Message, failures[share] = validText(text), cmp.Or(failures[share], err)
		}
	})
	return cmp.Or(err, cmp.Or(failures...))
}
