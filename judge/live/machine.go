package live

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store/record"
)

// watchMachine keeps up with the disk, the toolchains and the workers, which change by themselves.
func (c *Contest) watchMachine(ctx context.Context) {
	var known []record.Worker
	for engine.Sleep(ctx, time.Second) {
		if workers, err := c.host.Workers(); err == nil && !reflect.DeepEqual(workers, known) {
			known = workers
			c.signals.fireEntry("")
		}
		c.findTools(ctx)
		c.checkDisk(0)
		c.db.DropLogs(c.config().Storage) // The store reports its own trouble, and the next second tries again.
	}
}

// findTools notes which of the languages' tools no machine has.
func (c *Contest) findTools(ctx context.Context) {
	languages := c.config().languages
	var tools []string
	for _, l := range languages {
		tools = append(tools, l.tools...)
	}
	slices.Sort(tools)
	missing, known := c.host.MissingTools(ctx, slices.Compact(tools))
	if !known {
		return
	}
	c.missingTools.Store(&missing)
	var lacks []string
	for _, l := range languages {
		if tool := c.missingTool(l); tool != "" {
			lacks = append(lacks, fmt.Sprintf("%s needs %s", l.Name, tool))
		}
	}
	var cause error
	if lacks != nil {
		cause = errors.New("not installed, or not on the PATH of any machine that judges: " + strings.Join(lacks, ", "))
	}
	c.engine.Troubles.Report(trouble.Toolchains, cause)
}

// missingTool returns a program that a language needs and no machine has, or "".
func (c *Contest) missingTool(l Language) string {
	missing := c.missingTools.Load()
	for _, tool := range l.tools {
		if missing != nil && slices.Contains(*missing, tool) {
			return tool
		}
	}
	return ""
}

// offered returns the languages that can be judged.
func (c *Contest) offered(languages []Language) []Language {
	return slices.DeleteFunc(slices.Clone(languages), func(l Language) bool { return c.missingTool(l) != "" })
}

// checkLanguage refuses a program that could only get a judge_error.
func (c *Contest) checkLanguage(main string) error {
	config := c.config()
	name := config.languageOf(main)
	for _, l := range config.languages {
		if tool := c.missingTool(l); l.Name == name && tool != "" {
			return refuse(ErrInvalid, "%s is not offered here, since the judge lacks %s; use another language, or ask the organiser", name, tool)
		}
	}
	return nil
}
