package web

import "strings"

// siteAdvice pairs what the judge's warnings advise at a terminal with how that is done on the site.
var siteAdvice = []string{
	"--show-mazes overrules", "choosing “Shown all the same” overrules",
	"judge its download with `mazejudge run --entries`, or leave out --for", "have the files named by entry",
	"without --for, feedback writes those too", "the files named by entry include those",
	"--gradebook or a roster", "a gradebook or a roster",
	"--pseudonyms hides", "the report under pseudonyms hides",
	"choose one with --column", "type one under Column",
	"choose with --column from", "under Column, type one of",
	"leave out --column", "leave Column empty",
	"; see `mazejudge leaderboard`", "",
	"`mazejudge leaderboard` lists them", "the page Entries lists them",
	"`mazejudge show ENTRY` lists", "the entry's page lists",
	"`mazejudge grades --gradebook WORKSHEET` has read", "the page Downloads has been given",
	"`mazejudge remove ENTRY --reason TEXT` makes", "Reinstating the entry and then disqualifying it makes",
	"`mazejudge run ENTRY` brings", "Reinstate, on its page, brings",
	"`mazejudge run --rejudge` repeats", "“Rejudge everything” repeats",
	"`mazejudge run` finishes them", "the Queue shows what is left",
	"`mazejudge run` takes it", "that is done before publishing",
}

var forTheSite = strings.NewReplacer(siteAdvice...).Replace
