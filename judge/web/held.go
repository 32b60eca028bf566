package web

import (
	"crypto/rand"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mazejudge/mazejudge/judge/live"
)

// holdTime is how long new secrets, and a roster or a download that awaits consent, can be seen again.
const holdTime = time.Hour

// A shelf keeps what a form gave for the page that follows it, so that reloading that
// loses nothing and repeats nothing. It is only in memory, and each thing only for its owner.
type shelf[T any] struct {
	items *lru.Cache[string, shelved[T]]
}

type shelved[T any] struct {
	ID    string
	Value T
	Time  time.Time
	owner live.Actor
}

// newShelf returns one that forgets the oldest of more than so many things.
func newShelf[T any](most int) shelf[T] {
	items, _ := lru.New[string, shelved[T]](most) // Only a size below 1 fails.
	return shelf[T]{items}
}

func (s shelf[T]) put(owner live.Actor, value T) (id string) {
	id = rand.Text()
	s.items.Add(id, shelved[T]{id, value, time.Now(), owner})
	time.AfterFunc(holdTime, func() { s.items.Remove(id) })
	return id
}

func (s shelf[T]) get(who live.Actor, id string) (value T, found bool) {
	if item, found := s.items.Peek(id); found && item.owner.Is(who) {
		return item.Value, true
	}
	return value, false
}

// of returns all that an owner has on it, oldest first.
func (s shelf[T]) of(who live.Actor) (own []shelved[T]) {
	for _, item := range s.items.Values() {
		if item.owner.Is(who) {
			own = append(own, item)
		}
	}
	return own
}

// shelves are all that a site holds so.
type shelves struct {
	credentials shelf[issue]
	rosters     shelf[live.Roster]
	tokens      shelf[string]
	orders      shelf[order]
}

func newShelves() shelves {
	return shelves{newShelf[issue](1000), newShelf[live.Roster](8), newShelf[string](10_000), newShelf[order](16)}
}
