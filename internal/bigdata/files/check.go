package files

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/plumb-agent/plumb/internal/bigdata/platform"
)

const maxBadRows = 20

func (c *connector) Check(ctx context.Context) (string, []error) {
	list, err := c.list.load()
	if err != nil {
		list = &taskList{problems: []error{err}}
	}
	logged := map[platform.Name]bool{}
	w := c.newWalk(list, platform.Name{})
	w.visit = func(log logFile) { logged[log.name()] = true }
	err = w.run(ctx)
	problems := slices.Concat(list.problems, list.lookalikes(logged))
	if more := len(problems) - maxBadRows; more > 0 {
		problems = append(problems[:maxBadRows], fmt.Errorf("%s: %s more; correct those above and check again", c.list.shown, count(more, "bad row")))
	}
	found := count(len(list.with(list.tasks, logged)), "task") + ", " + count(w.visits, "log")
	switch {
	case err != nil:
		problems = append(problems, fmt.Errorf("%s: %w", c.place, err))
	case w.names > c.maxNames && w.visits > 0:
		found = "at least " + found
	case w.gap != nil:
		problems = append(problems, fmt.Errorf("%s: %w", c.place, w.gap))
	case w.visits == 0:
		problems = append(problems, fmt.Errorf("%s: no file in %s matches %q; write the path of one log, with {task} and {date} in place of its task and date", c.place, c.logDir, c.pattern.text))
	}
	return found, problems
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// lookalikes finds listed names that were probably meant to be another task's, project's or workflow's.
func (l *taskList) lookalikes(logged map[platform.Name]bool) []error {
	type named struct{ kind, text string }
	partsOf := func(n platform.Name) []named {
		return []named{{"tasks", n.Task}, {"projects", n.Project}, {"workflows", n.Workflow}}
	}
	key := func(n named) named {
		return named{n.kind, strings.TrimRight(strings.ToLower(norm.NFKC.String(n.text)), ".。")}
	}
	spelling, settled := map[named]string{}, map[named]bool{}
	for name := range logged {
		for _, n := range partsOf(name) {
			spelling[key(n)], settled[n] = n.text, true
		}
	}
	var problems []error
	for _, t := range l.tasks {
		for _, n := range partsOf(t.Name) {
			if other, seen := spelling[key(n)]; !seen {
				spelling[key(n)] = n.text
			} else if other != n.text && !settled[n] {
				problems = append(problems, fmt.Errorf("%s: %q and %q count as two %s; if they are one, spell them alike, and as in the logs' paths", t.place, n.text, other, n.kind))
			}
			settled[n] = true
		}
	}
	return problems
}
