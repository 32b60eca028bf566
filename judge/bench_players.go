package judge

import (
	"cmp"
	"context"
	"errors"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// benchPlayers returns the versions to compare, and the version before each.
func (c *Contest) benchPlayers(ctx context.Context, args []string, round record.Round) (players, baselines []*player, err error) {
	picks, err := c.benchPicks(ctx, args, round)
	if err != nil {
		return nil, nil, err
	}
	listed := map[int64]bool{}
	enlist := func(list *[]*player, e record.Entry, v record.Version) {
		if !listed[v.ID] && v.Form != record.Answers {
			*list, listed[v.ID] = append(*list, &player{name: e.Name, version: v, own: c.settings.For(e)}), true
		}
	}
	versions := make([]record.Version, len(picks))
	for i, p := range picks {
		if versions[i] = standings.Newest(p.entry); p.version != nil {
			versions[i] = *p.version
		}
		if enlist(&players, p.entry, versions[i]); versions[i].Form == record.Answers {
			c.notify("warning: %s is only a set of answers, and cannot be timed", p.entry.Name)
		}
	}
	for i, p := range picks {
		if number := versions[i].Number; number > 1 && listed[versions[i].ID] {
			enlist(&baselines, p.entry, p.entry.Versions[number-2])
		}
	}
	if len(players) == 0 {
		err = ErrNoEntries
	}
	return players, baselines, err
}

// benchPicks takes in what is to be timed. An entry's own files are taken as Run
// would take them. Anything else that is named is a guest, so that an
// experiment can never displace an entry.
func (c *Contest) benchPicks(ctx context.Context, args []string, round record.Round) ([]pick, error) {
	arguments, err := c.readArguments(args, round)
	if err != nil {
		return nil, err
	}
	folder := c.path(entriesFolder)
	if len(args) == 0 && !c.onDisk && isEmpty(folder) {
		return nil, ErrNoEntries
	}
	if err := c.persist(); err != nil {
		return nil, err
	}
	members, errMembers := openRegistry(c.db, record.Competing)
	guests, errGuests := openRegistry(c.db, record.Guest)
	if err := cmp.Or(errMembers, errGuests); err != nil {
		return nil, err
	}
	picks := make([]pick, len(arguments))
	for i, a := range arguments {
		r := guests
		if a.read != nil && !a.read.named && members.byPlace[a.read.version.Place] != nil {
			r = members
		}
		if picks[i], err = c.take(r, a); err != nil {
			return nil, err
		}
	}
	if len(args) > 0 {
		return picks, nil
	}

	if exists(folder) {
		clashes, err := c.takeAll(ctx, members, folder, round)
		if err := cmp.Or(err, errors.Join(clashes...)); err != nil {
			return nil, err
		}
	}
	entries, err := c.db.Entries()
	for _, e := range entries {
		if e.Status == record.Competing {
			picks = append(picks, pick{entry: e})
		}
	}
	return picks, err
}
