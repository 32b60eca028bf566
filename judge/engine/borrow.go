package engine

// Borrow returns an Engine that reads the same contest, as a command beside a server would, with the
// options that change gives it. It shares the databases, so it is not closed, and it judges nothing.
func (e *Engine) Borrow(change func(*Options)) (*Engine, error) {
	accounts, err := e.Accounts()
	f := e.Folder()
	f.served, f.Options.Accounts = false, accounts
	change(&f.Options)
	return &Engine{Now: e.Now, db: e.db, onDisk: e.onDisk, folder: f}, err
}
