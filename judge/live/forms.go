package live

// FormTarget returns the address to which a form of some hash led, or "" if none was acted on.
func (a *Registry) FormTarget(hash []byte) (string, error) { return a.db.FormTarget(hash) }

// NoteForm stores that a form was acted on, so that not even a restart lets it be acted on again.
func (a *Registry) NoteForm(hash []byte, target string) error { return a.db.AddForm(hash, target) }
