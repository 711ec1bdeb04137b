package redact

import (
	"slices"
	"strings"
)

const maxQuotedArgument = 16 << 10

// program says how a command takes a password in a flag whose name does not give it away.
type program struct {
	joined   string   // the flag that the password follows at once
	spaced   []string // the flags after which it is the next argument
	userInfo bool     // it follows a user name and a colon
}

var (
	likeMySQL = program{joined: "-p"} // after "-p " comes a database
	dashP     = program{joined: "-p", spaced: []string{"-p"}}
)

var programs = map[string]program{
	"mysql": likeMySQL, "mysqldump": likeMySQL, "mysqladmin": likeMySQL, "mysqlimport": likeMySQL, "mariadb": likeMySQL, "obclient": likeMySQL,
	"beeline": {spaced: []string{"-p"}}, "sshpass": dashP, "mongo": dashP, "mongosh": dashP, "mongodump": dashP, "mongoexport": dashP,
	"docker login": dashP,
	"redis-cli":    {spaced: []string{"-a"}},
	"sqlcmd":       {spaced: []string{"-P"}},
	"ldapsearch":   {spaced: []string{"-w"}},
	"curl":         {joined: "-u", spaced: []string{"-u", "-U", "--user", "--proxy-user"}, userInfo: true},
}

// secretFrom gives where the password starts in an argument, if it holds one.
func (p program) secretFrom(previous, argument string) (int, bool) {
	from := 0
	switch {
	case slices.Contains(p.spaced, previous) && !strings.HasPrefix(argument, "-"):
	case p.joined != "" && strings.HasPrefix(argument, p.joined):
		from = len(p.joined)
	default:
		return 0, false
	}
	if p.userInfo {
		colon := strings.IndexByte(argument, ':')
		if colon < 0 {
			return 0, false
		}
		from = colon + 1
	}
	return from, !isStandIn(strings.Trim(argument[from:], `"'\`))
}

// inArguments masks the password among the arguments of the program that the keyword names.
func (s *scanner) inArguments(start, end int) {
	if isNameByte(s.byteAt(start-1)) || !isBlank(s.byteAt(end)) {
		return
	}
	name := strings.ToLower(s.text[start:end])
	if start < s.argumentsEnd[name] {
		return
	}
	if s.argumentsEnd == nil {
		s.argumentsEnd = map[string]int{}
	}
	s.argumentsEnd[name] = s.readArguments(programs[name], end)
}

// readArguments reads up to the password or the end of the command, and gives where it stopped.
func (s *scanner) readArguments(p program, at int) int {
	const maxWordsBeforeFlag = 2 // beyond that, this is a sentence that mentions the program
	previous, sawFlag := "", false
	for i := 0; sawFlag || i < maxWordsBeforeFlag; i++ {
		word := s.nextArgument(at)
		argument := s.text[word.start:word.end]
		if argument == "" || argument == "&&" || argument[0] == '|' {
			break
		}
		if from, ok := p.secretFrom(previous, argument); ok {
			secret := strings.TrimLeft(argument[from:], `"'\`)
			start := word.end - len(secret)
			if secret = strings.TrimRight(secret, `"'\;`); secret != "" {
				// Not add: the other rules have yet to read the arguments before this one.
				s.found = append(s.found, span{start, start + len(secret)})
			}
			return word.end
		}
		if strings.HasSuffix(argument, ";") || (slices.Contains(p.spaced, previous) && argument[0] != '-') {
			return word.end
		}
		if _, again := programs[argument]; again && !sawFlag {
			break // "mysql mysql -pX": the second one gets its own turn
		}
		previous, sawFlag, at = argument, sawFlag || argument[0] == '-', word.end
	}
	return at
}

// nextArgument splits as a shell does, and follows a backslash onto the next line.
func (s *scanner) nextArgument(at int) span {
	at = s.skip(at, isBlank)
	for _, lineBreak := range []string{"\\\n", "\\\r\n"} {
		if strings.HasPrefix(s.text[at:], lineBreak) {
			at = s.skip(at+len(lineBreak), isBlank)
		}
	}
	end := at
	for ; s.byteAt(end) > ' '; end++ {
		// A quote opens an argument or follows a flag; any other closes the string that the command is in.
		if quote := s.text[end : end+1]; quote == `"` || quote == "'" {
			if end > at+len("-p") && s.text[end-1] != '=' && s.text[end-1] != ':' {
				if !isAlnum(s.byteAt(end + 1)) {
					break
				}
				continue
			}
			rest := head(s.text[end+1:], maxQuotedArgument)
			if length := strings.IndexAny(rest, quote+"\n"); length >= 0 && rest[length] != '\n' {
				end += length + 1
			}
		}
	}
	return span{at, end}
}
