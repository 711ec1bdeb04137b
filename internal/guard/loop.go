package guard

// Loop knows which calls a run has made. Arguments must be canonical, as Validate gives them.
type Loop struct {
	seen   map[string]seenCall
	writes int
}

type seenCall struct {
	key     string
	writes  int // how many writes had run, this call included
	settled bool
}

// Signature identifies a call.
func Signature(tool string, arguments []byte) string { return tool + "\x00" + string(arguments) }

// Record notes the call that is being sent under a journal key.
func (l *Loop) Record(signature, key string, writes bool) {
	if writes {
		l.writes++
	}
	l.put(signature, seenCall{key: key, writes: l.writes, settled: l.seen[signature].settled})
}

// Forbid rules a call out for the rest of the run: a person denied it, or its outcome is unknown.
func (l *Loop) Forbid(signature, key string) { l.put(signature, seenCall{key: key, settled: true}) }

func (l *Loop) put(signature string, call seenCall) {
	if l.seen == nil {
		l.seen = map[string]seenCall{}
	}
	l.seen[signature] = call
}

// Repeats gives the key of the earlier call that this one would repeat.
func (l *Loop) Repeats(signature string, repeatable bool) (key string, repeats bool) {
	earlier, seen := l.seen[signature]
	return earlier.key, seen && (earlier.settled || !repeatable && earlier.writes == l.writes)
}
