package guard

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// validOne is the schema of a tool with one optional argument, "v".
func validOne(property string) json.RawMessage {
	return []byte(`{"type":"object","properties":{"v":` + property + `},"$defs":{"id":{"type":"string"},
		"node":{"type":"object","properties":{"n":{"type":"integer"},"next":{"$ref":"#/$defs/node"}}},
		"lists":{"type":"array","items":{"$ref":"#/$defs/lists"}}}}`)
}

const (
	validText    = `{"type":"string"}`
	validInteger = `{"type":"integer"}`
	validTexts   = `{"type":"array","items":{"type":"string"}}`
	validRun     = `{"type":"object","required":["taskId"],"properties":{"taskId":{"type":"string"},"date":{"type":"string"},"line1":{}}`
)

func TestValidateCoerces(t *testing.T) {
	for _, c := range []struct{ property, given, want string }{
		{validText, `20250812`, `"20250812"`},
		{validText, `1.10`, `"1.10"`},
		{validText, `true`, `"true"`},
		{validText, `123456789012345678901234567890`, `"123456789012345678901234567890"`},
		{validText, `"<a&b>"`, `"<a&b>"`},
		{validText, `""`, `""`},
		{validText, `null`, ``},
		{validInteger, `""`, ``},
		{`{"type":"string","pattern":"^\\d{8}$"}`, `""`, ``},
		{validTexts, `""`, ``},
		{`{"type":["string","null"]}`, `null`, `null`},
		{validInteger, `"5"`, `5`},
		{validInteger, `5.0`, `5`},
		{validInteger, `"9007199254740993"`, `9007199254740993`},
		{`{"type":"number"}`, `"-1.50e-1"`, `-0.15`},
		{`{"type":"boolean"}`, `"True"`, `true`},
		{`{"type":["integer","string"]}`, `"5"`, `"5"`},
		{`{"type":["array","integer"]}`, `"5"`, `5`},
		{validTexts, `"[1, \"b\"]"`, `["1","b"]`},
		{validTexts, `"[ERROR] a"`, `["[ERROR] a"]`},
		{validTexts, `7`, `["7"]`},
		{`{"enum":["failed","ok"]}`, `"FAILED"`, `"failed"`},
		{`{"enum":[1,2]}`, `"2"`, `2`},
		{`{"anyOf":[{"const":"a"},{"const":"b"}]}`, `"B"`, `"b"`},
		{`{"anyOf":[` + validTexts + `,{"$ref":"#/$defs/id"},{"type":"null"}]}`, `7`, `"7"`},
		{`{"oneOf":[{"type":"boolean"},{"allOf":[` + validInteger + `]}]}`, `"7"`, `7`},
		{`{"$ref":"#/$defs/node"}`, `"{\"next\":{\"next\":null,\"n\":\"2\"},\"n\":1}"`, `{"n":1,"next":{"n":2}}`},
		{`{"type":"object","additionalProperties":` + validText + `}`, `{"a":1}`, `{"a":"1"}`},
		{`{"prefixItems":[` + validText + `,` + validInteger + `]}`, `[1,"2"]`, `["1",2]`},
		{`{"type":"string","pattern":"^(?!tmp)\\w+$"}`, `"orders"`, `"orders"`},
		{`{"type":"string","pattern":"(("}`, `1`, `"1"`},
		{`{"type":"String","required":true}`, `1`, `1`},
		{`{"type":"integer","minimum":0,"exclusiveMinimum":true}`, `"1"`, `1`},
		{`{"type":"array","items":[` + validText + `]}`, `[1]`, `["1"]`},
		{`{"$ref":"#/properties/v"}`, `1`, `1`},
	} {
		want := `{"v":` + c.want + `}`
		if c.want == "" {
			want = `{}`
		}
		if got, err := Validate(validOne(c.property), []byte(`{"v": `+c.given+`}`)); err != nil || string(got) != want {
			t.Errorf("%s as %s = %s, %v; want %s", c.given, c.property, got, err, want)
		}
	}
}

func TestValidateRefusesValues(t *testing.T) {
	for _, c := range []struct{ property, given, want string }{
		{validInteger, `1.5`, `"v" must be of type integer, not 1.5`},
		{validInteger, `"007"`, `"v" must be of type integer, not "007"`},
		{`{"type":"boolean"}`, `1`, `"v" must be of type boolean, not 1`},
		{validText, `{"type":"string"}`, `"v" must be of type string, not an object`},
		{validText, `["a"]`, `"v" must be of type string, not an array`},
		{validTexts, `"[\"a\", \"b"`, `"v" must be of type array, not "[\"a\", \"b"`},
		{validTexts, `["a",null]`, `"v[1]" must be of type string, not null`},
		{`{"enum":["Ab","AB"]}`, `"ab"`, `"v" must be one of "Ab", "AB", not "ab"`},
		{`{"anyOf":[{"const":"Ab"},{"const":"AB"}]}`, `"ab"`, `"v" must be one of "Ab", "AB", not "ab"`},
		{`{"anyOf":[{"type":"integer","maximum":100},{"type":"null"}]}`, `"500"`, `"v" must be at most 100, not 500`},
		{`{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `"x"`, `"v" must be of type integer or null, not "x"`},
		{`{"type":"string","pattern":"^(?!tmp)"}`, `"tmp1"`, `"v" must match ^(?!tmp), not "tmp1"`},
		{`{"$ref":"#/$defs/node"}`, `{"next":{"N":1}}`, `unknown argument "v.next.N", did you mean "n"?`},
		{`{"type":"integer","$ref":"#/nowhere"}`, `"x"`, `"v" must be of type integer, not "x"`},
		{`{"anyOf":[{"$ref":"#/$defs/node"},{"type":"null"}]}`, `{"n":"1","next":2}`, `"v.next" must be of type object, not 2`},
		{validInteger, `1e99999999999`, `a number has over 1000 digits; pass it as a string`},
		{`{}`, strings.Repeat("[", 200) + strings.Repeat("]", 200), `the arguments nest deeper than 100 levels; flatten them`},
	} {
		if got, err := Validate(validOne(c.property), []byte(`{"v": `+c.given+`}`)); err == nil || err.Error() != c.want {
			t.Errorf("%s as %s = %s, %v; want %s", c.given, c.property, got, err, c.want)
		}
	}
	if got, err := Validate(validOne(`{"$ref":"#/$defs/lists"}`), []byte(`{"v":1}`)); err == nil {
		t.Errorf("lists of lists took a number: %s", got)
	}
}

func TestValidateArguments(t *testing.T) {
	const open, closed = validRun + `}`, validRun + `,"additionalProperties":false,"$schema":"http://json-schema.org/draft-07/schema#"}`
	for _, c := range []struct{ schema, given, want string }{
		{open, ` { "taskId":"A", "date":1 } `, `{"date":"1","taskId":"A"}`},
		{open, `{"taskId":"A","data":1,"line2":2,"task_id":"B"}`, `{"data":1,"line2":2,"taskId":"A","task_id":"B"}`},
		{open, `"{\"taskId\":1}"`, `{"taskId":"1"}`},
		{open, ``, `missing "taskId"`},
		{open, `{"taskId":null}`, `"taskId" must be of type string, not null`},
		{open, `{"task_id":"A"}`, `unknown argument "task_id", did you mean "taskId"?`},
		{open, `{"taskId":"A","dtae":"1"}`, `unknown argument "dtae", did you mean "date"?`},
		{closed, `{"taskId":"A","owner":"x"}`, `unknown argument "owner", use one of: date, line1, taskId`},
		{closed, `{"task":"A"}`, `missing "taskId"; unknown argument "task", did you mean "taskId"?`},
		{open, `["A"]`, `the arguments must be one JSON object, like {"name": "value"}`},
		{open, `{"taskId":"A"} x`, `the arguments are not valid JSON; write them again as one complete object`},
		{``, `{"b":1,"a":2}`, `{"a":2,"b":1}`},
		{`{"$schema":"urn:unknown","required":["a"]}`, `{}`, `missing "a"`},
	} {
		got, err := Validate([]byte(c.schema), []byte(c.given))
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c.want {
			t.Errorf("%s gave %s, want %s", c.given, got, c.want)
		}
	}
}

func TestValidateFollowsNoOutsideReference(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a $ref was fetched") }))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "refuse.json")
	if err := os.WriteFile(path, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, ref := range []string{server.URL, "file://" + filepath.ToSlash(path)} {
		if _, err := Validate(validOne(`{"$ref":"`+ref+`"}`), []byte(`{"v":1}`)); err != nil {
			t.Errorf("%s: %v", ref, err)
		}
	}
}

func TestValidCacheIsBoundedAndShared(t *testing.T) {
	var cache validCache
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range validMaxCached / 3 {
				if cache.compiled(fmt.Appendf(nil, `{"title":"%d %d"}`, worker, i)) == nil {
					t.Error("a sound schema did not compile")
				}
			}
		})
	}
	group.Wait()
	if len(cache.schemas) != validMaxCached {
		t.Errorf("the cache holds %d schemas", len(cache.schemas))
	}
}

func FuzzValidate(f *testing.F) {
	f.Add(validTexts, `{"v":"[1]"}`)
	f.Add(`{"anyOf":[{"$ref":"#/$defs/node"},{"enum":["a",1]}]}`, `{"v":{"n":"1.0","next":null}}`)
	f.Fuzz(func(t *testing.T, property, arguments string) {
		once, err := Validate(validOne(property), []byte(arguments))
		if err != nil {
			return
		}
		if twice, err := Validate(validOne(property), once); err != nil || string(twice) != string(once) {
			t.Errorf("%s became %s, %v", once, twice, err)
		}
	})
}
