package live

import (
	"context"
	"errors"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
)

// rewrite is act for a change of the roster or the marks file: see engine.Engine.Rewrite.
// It is for staff, who may be told whatever is wrong with the files.
func (c *Contest) rewrite(ctx context.Context, list engine.List, change func(saved []byte) ([]byte, error), log func(*store.Store) error) error {
	err := c.engine.Rewrite(ctx, list, change, log)
	if _, isRefusal := errors.AsType[*Refusal](err); isRefusal {
		return err
	} else if err != nil {
		return refuse(ErrConflict, "nothing was changed: %v", err)
	}
	c.views.fresh() // if this fails the change still stands, and Health tells
	return nil
}
