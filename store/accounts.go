package store

import (
	"database/sql"
	"encoding/json"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

const selectAccounts = `SELECT id, name, folded_name, role, entry, password_hash, token_hash, signed_up, disabled, generation, created, unused, keeps_entry, rostered, former FROM accounts `

func scanAccount(rows *sql.Rows, a *record.Account) error {
	var former []byte
	err := rows.Scan(&a.ID, &a.Name, &a.FoldedName, &a.Role, &a.Entry, &a.PasswordHash, &a.TokenHash,
		&a.SignedUp, &a.Disabled, &a.Generation, moment{&a.Created}, &a.Unused, &a.KeepsEntry, &a.Rostered, &former)
	if err != nil || former == nil {
		return err
	}
	return json.Unmarshal(former, &a.Former)
}

// AccountsRevision returns a number that grows whenever an account is saved.
func (s *Store) AccountsRevision() (int64, error) {
	return first(query(s, scanColumn[int64], `SELECT revision FROM changes WHERE topic = ?`, AccountsTopic))
}

// Accounts returns every account in order of name.
func (s *Store) Accounts() ([]record.Account, error) {
	return query(s, scanAccount, selectAccounts+`ORDER BY folded_name`)
}

// Account returns the account of a name. Its ID is 0 if there is none.
func (s *Store) Account(foldedName string) (record.Account, error) {
	return first(query(s, scanAccount, selectAccounts+`WHERE folded_name = ?`, foldedName))
}

// SaveAccount stores a, as a new account if its ID is 0, and fills in that ID.
func (s *Store) SaveAccount(a *record.Account) error {
	former, err := json.Marshal(a.Former)
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO accounts (id, name, folded_name, role, entry, password_hash, token_hash, signed_up, disabled, generation, created, unused, keeps_entry, former, rostered)
			VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, nullif(?14, 'null'), ?15)
			ON CONFLICT (id) DO UPDATE SET name = ?2, folded_name = ?3, role = ?4, entry = ?5, password_hash = ?6, token_hash = ?7, signed_up = ?8,
				disabled = ?9, generation = ?10, unused = unused AND ?12, keeps_entry = ?13, former = excluded.former, rostered = ?15 RETURNING id`,
			a.ID, a.Name, a.FoldedName, a.Role, a.Entry, a.PasswordHash, a.TokenHash, a.SignedUp, a.Disabled, a.Generation, moment{&a.Created},
			a.Unused, a.KeepsEntry, string(former), a.Rostered).Scan(&a.ID)
		if err != nil {
			return err
		}
		return AccountsTopic.touch(tx)
	})
}

// NoteUse records that an account has logged in, or used its token. That is no change of AccountsTopic.
func (s *Store) NoteUse(accountID int64) error {
	return s.exec(unwatched{}, noteUse, accountID)
}

const noteUse = `UPDATE accounts SET unused = false WHERE id = ? AND unused;`

// AddSession stores a login of an account's present generation, and forgets that account's expired ones.
func (s *Store) AddSession(hash string, a record.Account, now, expires time.Time) error {
	return s.exec(unwatched{}, noteUse+`DELETE FROM sessions WHERE account_id = ? AND expires <= ?;
		INSERT INTO sessions (hash, account_id, generation, expires) VALUES (?, ?, ?, ?)`,
		a.ID, a.ID, moment{&now}, hash, a.ID, a.Generation, moment{&expires})
}

// SessionAccount returns the account of a login that has not ended. Its ID is 0 if there is none.
func (s *Store) SessionAccount(hash string, now time.Time) (record.Account, error) {
	return first(query(s, scanAccount,
		selectAccounts+`WHERE (id, generation) = (SELECT account_id, generation FROM sessions WHERE hash = ? AND expires > ?)`, hash, moment{&now}))
}

// RemoveSession ends a login.
func (s *Store) RemoveSession(hash string) error {
	return s.exec(unwatched{}, `DELETE FROM sessions WHERE hash = ?`, hash)
}
