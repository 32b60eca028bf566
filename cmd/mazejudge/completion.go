package main

import (
	"slices"

	"github.com/urfave/cli/v2"
)

func (s *session) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "bash|zsh|fish", Usage: "print a script that completes commands and flags",
		Description: examples(
			"source <(mazejudge completion bash)",
			"mazejudge completion zsh > ~/.zfunc/_mazejudge",
			"mazejudge completion fish > ~/.config/fish/completions/mazejudge.fish"),
		Action: func(c *cli.Context) error {
			shell := c.Args().First()
			if !slices.Contains([]string{"bash", "zsh", "fish"}, shell) {
				return usageError(c, "unknown shell %q", shell)
			}
			return s.printTemplate(c.App, shell+".tmpl")
		},
	}
}
