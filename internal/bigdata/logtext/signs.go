package logtext

import (
	"bytes"
	"encoding/binary"
	"strings"
)

const (
	maxRemembered = 1 << 16 // shapes of lines
	levelWithin   = 200     // bytes from the start of a line in which its level stands
)

// weight is how surely a line tells of failure or success.
type weight uint8

const (
	none    weight = iota
	slight         // an error line; "done"
	strong         // an uncaught exception; "succeeded"
	outcome        // the exit code or verdict of the whole task
)

// sign is what one line says.
type sign struct {
	failure, success weight
	alarming         bool // worth showing, even if it proves no failure
	cause            bool // says what went wrong, not only that something did
	warning          bool
	trace            tracePart
}

// tracePart is a line's role in a Java stack trace, which belongs to the log line above it.
type tracePart uint8

const (
	traceHead tracePart = iota + 1
	traceCause
)

const (
	exitWords = `(?:exit(?:ed|ing)?[ _-]?(?:with )?(?:a )?(?:non-zero )?(?:exit |return )?(?:status ?code|code|status|value)|exit(?:ed)?(?: with)?|return[ _]?code|\brc|退出码|返回码|退出状态)(?: is| was| of|为)?[ :=：\[("]*`
	whole     = `(?:\b(?:job|task|script|run|process|workflow|pipeline|batch|backup|build|etl)(?: [a-z_][\w.-]*)?(?: has| was| is)?|\b(?:status|state|result|marking task as)"?)[ :="]+`
	wholeZh   = `(?:任务|作业|脚本|状态|结果)[^，。,]{0,40}?`
)

// These read a line in lower case.
var (
	zero        = compile(`\b0\b|\bno |zero |without |none|null|false|set\(\)|\[\]|无|没有|未发现`) // every zeroCount has one
	zeroCount   = compile(`\b(?:0|no|zero|without)(?: \w+)? (?:errors?|fail\w+|exceptions?|killed)\b|(?:errors?|fail\w+|exceptions?|killed)(?:[ _]\w+)?"? ?[:=] ?(?:0|none|null|false|\w*set\(\)|\[\])(?:$|[\s,;|)}\]])|error 0 |(?:失败|错误|异常)\p{Han}{0,3}[\s:：=]*0(?:$|[^\d.])|(?:^|\D)0 ?[条个次行]?(?:失败|错误|异常)|(?:无|没有|未发现)(?:失败|错误|异常)`)
	exitCode    = compile(exitWords + `(-?\d+)(?:$|[^\d.:/-]|\.(?:$|\D))`)
	innerPart   = compile(`sparkcontext|container|executor\b|attempt|\bstage\b|\btid\b`)
	wholeFailed = compile(whole + `(?:failed|failure|killed|aborted)\b|unsuccessfully|(?:finished|completed|ended) with (?:errors?|failures?)|` + wholeZh + `失败`)
	wholePassed = compile(whole + `(?:(?:completed|finished|ended|ran) success(?:fully)?|succeeded|success(?:ful)?)\b|` + wholeZh + `成功`)
	passed      = compile(`\bsucce(?:ss|ssful|ssfully|eded)\b|成功|\bjob \d+ finished:|任务总计耗时`)
	ended       = compile(`(?:^|\W)(?:done|finished|completed?)(?:\W*$|[,:.] | in \d| at \d)|完成|time taken:`)
	chores      = compile(`clean|stopp|shut ?down|clos(?:ed|ing)|delet|remov|alert|notif|mail|\bsent\b|unregister|started|connection to|log ?in\b|roll(?:ed)? ?back|\bnot\b|清理|告警|通知|邮件|关闭|回滚|登录|[未不没]`)
	uncaught    = compile(`traceback \(most recent|exception in thread "main"|^panic: |segmentation fault|core dumped`)
	trouble     = compile(`no such file|permission denied|access denied|operation not permitted|command not found|: not found$|no space left|quota exceeded|connection (?:refused|reset)|timed out|out of memory|cannot allocate|segmentation fault|syntax error|unbound variable|read-only file system|no route to host|could not resolve|beyond \w+ memory|exceeding .{0,20}memory|killed by|^(?:killed|terminated|aborted)$|\d killed\b|\bora-\d{5}|^curl: \(\d|^[\w./-]+: (?:cannot|can't|couldn't|unable to) |没有那个文件|权限不够|未找到命令|拒绝连接|已杀死`)
	warnLabel   = compile(`\bwarn(?:ing)?[:\]]|level"?[=:] ?"?warn|\wwarning: |警告`)
	errorLabel  = compile(`(?:^|[\s\[])(?:error:|error :|error\]|fatal:|fatal\])|^(?:error|fatal)\b|level"?[=:] ?"?(?:error|fatal)|错误[:：\]]`)
	failedWord  = compile(`(?:^|[\s\[(])(?:failed|failure|aborted|aborting|cannot|could not|unable to|error (?:occurred|while))(?:$|[\s:,!\])]|\.(?:$|\s))|失败|出错|异常|无法`)
	retrying    = compile(`retrying|will retry|ignor(?:ed|ing)|falling back|重试中|将重试|忽略`)
)

// These read a line as it is.
var (
	quietLevel = compile(`\b(?:INFO|DEBUG|TRACE)\b`)
	exception  = compile(`\w(?:Exception|Error)\)?(?::|$)|\wException\(message:|^: (?:\w+\.)+[A-Z]|\bException(?::| in thread)|Caused by: |\bFAILED: `)
	javaClass  = compile(`^(?:\w+\.)+[\w$]+(?:Exception|Error)\b`)
	frame      = compile(`(?:^|\s)at [\w$.<>/@-]+\([^()]*\)(?: ~?\[.*\])?$|(?:^|\s)File ".*", line \d+|(?:^|\s)raise \w|^\.\.\. \d+ `)
)

// keywords holds a part, of four bytes or more, of everything that the patterns look for.
const keywords = `erro exce fail fatal sever criti warn exit retur rc=0 rc=1 rc=2 rc=3 rc=4 rc=5 rc=6 rc=7 rc=8 rc=9 rc=- rc:_ succ done finis compl taken ` +
	`kill abort caus traceb panic segm dumped such denied permit found space refus reset timed memory cann can't could unab unbou read-o route termi ora- curl ` +
	`失败 出错 异常 无法 错误 警告 成功 完成 退出 返回 总计 没有 权限 未找 拒绝 杀死`

// keywordsByHash files the keywords under their first four bytes, so that a line costs one look-up a byte.
var keywordsByHash = func() (table [1 << 12][]string) {
	for word := range strings.FieldsSeq(keywords) {
		word = strings.ReplaceAll(word, "_", " ")
		at := hashOfFour([]byte(word))
		table[at] = append(table[at], word)
	}
	return table
}()

func hashOfFour(text []byte) uint32 {
	const lowerCase, spread = 0x20202020, 2654435761
	return (binary.LittleEndian.Uint32(text) | lowerCase) * spread >> 20
}

// firstKeyword gives where text first has a keyword, in any case, or -1.
func firstKeyword(text []byte) int {
	for i := 0; i+4 <= len(text); i++ {
		for _, word := range keywordsByHash[hashOfFour(text[i:])] {
			if len(word) <= len(text)-i && bytes.EqualFold(text[i:i+len(word)], []byte(word)) {
				return i
			}
		}
	}
	return -1
}

// shape is the same for lines that differ only in times, counts and ids. A lone 0 keeps its meaning.
func shape(text []byte) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	hash := uint64(offset)
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= '0' && c <= '9' {
			start := i
			for i+1 < len(text) && (text[i+1] >= '0' && text[i+1] <= '9' || text[i+1] >= 'a' && text[i+1] <= 'f') {
				i++
			}
			if c != '0' || i > start {
				c = '1'
			}
		}
		hash = (hash ^ uint64(c)) * prime
	}
	return hash
}

// signs remembers what each shape of line says, since logs repeat themselves and patterns are slow.
type signs map[uint64]sign

// of reads a clipped line.
func (known signs) of(text []byte) sign {
	if firstKeyword(text) < 0 {
		return sign{}
	}
	key := shape(text)
	s, seen := known[key]
	if !seen {
		if len(known) == maxRemembered {
			clear(known)
		}
		s = read(text)
		known[key] = s
	}
	return s
}

var levels = map[string]string{
	"ERROR": "error", "FATAL": "fatal", "SEVERE": "severe", "CRITICAL": "critical", "WARN": "warn", "WARNING": "warn",
}

// levelOf gives a line's first level above INFO: a scheduler logs its task's errors again as INFO.
func levelOf(text []byte) string {
	apart := func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') }
	for word := range bytes.FieldsFuncSeq(text, apart) {
		if word[0] >= 'a' {
			continue
		}
		if level, known := levels[string(word)]; known {
			return level
		}
	}
	return ""
}

func read(text []byte) sign {
	if frame.matches(text) && innermost(text) < 0 {
		return sign{}
	}
	uncut := bytes.ToLower(text)
	lower := uncut
	if zero.matches(uncut) {
		lower = zeroCount.remove(uncut)
	}
	head := text[:min(len(text), levelWithin)]
	level := levelOf(text)
	s := sign{warning: level == "warn" || level == "" && warnLabel.matches(uncut[:min(len(uncut), levelWithin)])}
	if javaClass.matches(text) {
		s.trace = traceHead
	} else if bytes.HasPrefix(text, []byte("Caused by: ")) || bytes.HasPrefix(text, []byte("Suppressed: ")) {
		s.trace = traceCause
	}
	// Each word must have outlived the removal of "0 errors" and the like.
	erred := level != "" && !s.warning && bytes.Contains(lower, []byte(level)) || errorLabel.matches(lower)
	thrown := exception.matches(text) && (len(lower) == len(uncut) || innermost(text) >= 0 && bytes.Contains(lower, []byte("exception")))
	s.cause = thrown || trouble.matches(lower)
	failed := failedWord.matches(lower)
	inner := innerPart.matches(lower)
	code := exitCode.find(lower)
	badExit := code != nil && string(code[1]) != "0"
	s.alarming = erred || s.cause || failed || badExit

	switch {
	case s.warning:
	case !inner && (badExit || code == nil && wholeFailed.matches(lower) && !retrying.matches(lower)):
		s.failure, s.alarming = outcome, true
	case !inner && code != nil:
		s.success = outcome
	case uncaught.matches(lower) || thrown && bytes.Contains(text, []byte("FAILED: ")):
		s.failure, s.alarming = strong, true
	case erred, !retrying.matches(lower) && (s.cause || badExit || failed && !quietLevel.matches(head)):
		s.failure = slight
	case s.alarming || inner || chores.matches(lower):
	case wholePassed.matches(lower):
		s.success = outcome
	case passed.matches(lower):
		s.success = strong
	case ended.matches(lower):
		s.success = slight
	}
	return s
}
