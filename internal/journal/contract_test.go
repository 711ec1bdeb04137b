package journal_test

import (
	"testing"

	"github.com/plumb-agent/plumb/internal/journal"
	"github.com/plumb-agent/plumb/internal/journal/journaltest"
)

func TestContract(t *testing.T) {
	journaltest.Run(t, func(t *testing.T) (a, b journal.Store) {
		dir := t.TempDir()
		open := func() journal.Store {
			store, err := journal.Open(t.Context(), dir)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { store.Close() })
			return store
		}
		return open(), open()
	})
}
