package judge

import (
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Dossier is what is known about one version of an entry.
type Dossier = standings.Dossier

// A VersionInfo describes one of an entry's versions.
type VersionInfo = standings.VersionInfo

// Show returns the dossier of ENTRY or ENTRY@N.
func (c *Contest) Show(reference string) (Dossier, error) {
	facts, ref, err := c.find(reference)
	if err != nil {
		return Dossier{}, err
	}
	return c.results.Dossier(facts, ref.Entry, ref.Version)
}

// ShowPrivate returns what Show does, as the entrant may see it: see Feedback.
func (c *Contest) ShowPrivate(reference string) (Dossier, error) {
	facts, ref, err := c.find(reference)
	if err != nil {
		return Dossier{}, err
	}
	return c.results.PrivateDossier(facts, ref.Entry, ref.Version, time.Now())
}

// Feedback returns each entry's results with nothing of anyone else. If hideMazes is nil, the
// mazes are hidden while anyone's work can still count, or a served contest is unpublished.
func (c *Contest) Feedback(hideMazes *bool) (standings.Feedback, error) {
	return c.results.Feedback(time.Now(), hideMazes)
}

func (c *Contest) find(reference string) (facts standings.Facts, ref intake.Ref, err error) {
	facts, err = c.results.Facts(record.FinalMazes)
	if err == nil {
		ref, err = intake.Find(facts.Entries, reference)
	}
	return facts, ref, err
}
