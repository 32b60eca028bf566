package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

func (s *session) manCommand() *cli.Command {
	return &cli.Command{
		Name: "man", Usage: "print the man page",
		Description: examples("mazejudge man | man -l -", "mazejudge man > ~/.local/share/man/man1/mazejudge.1"),
		Action: func(c *cli.Context) error {
			if err := wantArguments(c, 0, 0); err != nil {
				return err
			}
			_, err := io.WriteString(s.stdout, manPage(c.App))
			return err
		},
	}
}

// manPage is written here because the cli package's own leaves out descriptions and examples.
func manPage(app *cli.App) string {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`, "~", `\(ti`, "\n  ", "\n").Replace
	var page strings.Builder
	describe := func(description string) {
		prose, commands, _ := strings.Cut(description, examplesHeading+"\n  ")
		if prose = strings.TrimSpace(prose); prose != "" {
			fmt.Fprintf(&page, ".PP\n%s\n", roff(prose))
		}
		fmt.Fprintf(&page, ".PP\n.RS 2\n.EX\n%s\n.EE\n.RE\n", roff(commands))
	}

	fmt.Fprintf(&page, ".TH MAZEJUDGE 1 \"\" \"mazejudge %s\"\n.SH NAME\nmazejudge \\- %s\n.SH SYNOPSIS\n%s\n.SH DESCRIPTION\n", app.Version, app.Usage, app.UsageText)
	describe(app.Description)
	page.WriteString(".SH COMMANDS\n")
	for _, command := range ownCommands(app) {
		fmt.Fprintf(&page, ".SS %s\n%s%s.\n", roff(command.UsageText), strings.ToUpper(command.Usage[:1]), roff(command.Usage[1:]))
		describe(command.Description)
		for _, o := range optionsOf(command) {
			fmt.Fprintf(&page, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff("--"+o.name), o.value, roff(o.usage))
		}
	}
	page.WriteString(`.SH EXIT STATUS
0 done; 1 what validate or try checked is wrong; 2 bad usage, unreadable input, or the judge itself failed; 130 interrupted.
.SH ENVIRONMENT
NO_COLOR turns colour off. Builds are cached under XDG_CACHE_HOME.
.SH FILES
A contest's folder holds contest.toml, entries/, mazes/ and mazejudge.db.
`)
	return page.String()
}
