package live

// ViewAs returns an Actor who is shown all that an entrant is, and who can do nothing. It is for staff.
func (a *Registry) ViewAs(who Actor, name string) (Actor, error) {
	if err := a.authorise(who, staff); err != nil {
		return Actor{}, err
	}
	account, err := named(a.db, name)
	if err != nil {
		return Actor{}, err
	} else if Role(account.Role) != Entrant {
		return Actor{}, refuse(ErrNotFound, "no entrant has an account named %q", name)
	} else if account.Disabled {
		return Actor{}, refuse(ErrConflict, "the account of %s is disabled, so it is shown what a visitor is", account.Name)
	}
	viewed := actorOf(account)
	viewed.viewer = &who
	return viewed, nil
}

// Viewer returns the name of the member of staff behind an Actor from ViewAs, or else "".
func (a Actor) Viewer() string {
	if a.viewer == nil {
		return ""
	}
	return a.viewer.name
}

// MayAct refuses an Actor from ViewAs. Every call by which an entrant changes something asks it.
func (a Actor) MayAct() error {
	if a.viewer != nil {
		return refuse(ErrForbidden, "you are seeing the site as %s does, and can do nothing in their name; stop that first", a.name)
	}
	return nil
}
