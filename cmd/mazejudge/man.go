package main

import "github.com/urfave/cli/v2"

func (s *session) manCommand() *cli.Command {
	return &cli.Command{
		Name: "man", Usage: "print the man page",
		Description: examples("mazejudge man | man -l -", "mazejudge man > ~/.local/share/man/man1/mazejudge.1"),
		Action:      func(c *cli.Context) error { return s.printTemplate(c.App, "man.tmpl") },
	}
}
