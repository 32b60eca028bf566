//go:build !cgo

package store

// Without cgo the SQLite driver builds, but is a stub.
const haveCgo = false
