package stored

import (
	"crypto/sha256"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnEchoAnswersOnlyTheReconcilesThatARenameBrings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		asked, other := sha256.Sum256([]byte("asked")), sha256.Sum256([]byte("other"))
		var e Echo
		want := func(when string, question [sha256.Size]byte, answer string) {
			if got := string(e.Take(question)); got != answer {
				t.Errorf("%s: got %q, want %q", when, got, answer)
			}
		}
		want("at first", asked, "")

		e = NewEcho(asked, []byte("{}"))
		want("at once", asked, "{}")
		want("in a retry", asked, "{}")
		want("after an edit", other, "")
		want("after that is undone", asked, "")

		e = NewEcho(asked, []byte("{}"))
		time.Sleep(time.Minute)
		want("after a long queue", asked, "{}")
		want("at the next poll", asked, "")
	})
}
