package engine

import "time"

// DeadlineInSettings returns the deadline that an entry has by contest.toml alone, without an extension from the site.
func (s *State) DeadlineInSettings(entry string) time.Time {
	without := &State{Config: s.Config, Site: s.Site, Entries: s.Entries, byID: s.byID}
	return without.completed().Facts().DeadlineOf(entry)
}
