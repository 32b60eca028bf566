package handout

import (
	_ "embed"

	"github.com/mazejudge/mazejudge/store/record"
)

//go:embed programs/mouse/starter/mouse.py
var mouseStarter []byte

func mouseKit() kit {
	return kit{template: "mouse.md.tmpl", starter: []record.File{{Name: "mouse.py", Data: mouseStarter}}}
}
