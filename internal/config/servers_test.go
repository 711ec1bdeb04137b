package config

import (
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestPastedServers(t *testing.T) {
	dir := isolate(t)
	t.Setenv("TOKEN", "t")
	write(t, "my tools/run", "")
	for text, want := range map[string]Server{
		"{\n\t\"globalShortcut\": \"\",\n\t\"mcpServers\": {\"s\": {\"command\": \"npx\", \"args\": [\"-y\", 8080], \"env\": {\"N\": 1}}}\n}": {
			Transport: TransportStdio, Command: "npx", Args: []string{"-y", "8080"}, Env: map[string]string{"N": "1"}},
		`{"mcpServers": {"s": {"url": "http://h/mcp", "headers": {"Authorization": "Bearer ${env:TOKEN}"}}}}`: {
			Transport: TransportAuto, URL: "http://h/mcp", Headers: map[string]string{"Authorization": "Bearer t"}},
		"// mine\n" + `{"inputs": [], "servers": {"s": {"type": "stdio", "command": "${workspaceFolder}/run", "cwd": "sub",},}}`: {
			Transport: TransportStdio, Command: filepath.Join(dir, "run"), Dir: filepath.Join(dir, "sub")},
		`{"mcpServers": {"s": {"type": "streamableHttp", "description": "\ud83d\ude00 ${x}", "isActive": true, "command": "", "url": "",
			"baseUrl": "http:\/\/h\/", "timeout": "1.5", "disabledTools": ["drop"]}}}`: {
			Transport: TransportHTTP, URL: "http://h/", Timeout: 1500 * time.Millisecond, DisabledTools: []string{"drop"}},
		`mcpServers: {s: {type: SSE, serverUrl: "http://h", reads: all, timeout: 2m}}`: {
			Transport: TransportSSE, URL: "http://h", ReadsAll: true, Timeout: 2 * time.Minute},
		`mcpServers: {s: {command: python3 ./ops.py, args: [-v], reads: [get], approve: always}}`: {
			Transport: TransportStdio, Command: "python3", Args: []string{"./ops.py", "-v"}, Reads: []string{"get"}, ApproveAlways: true},
		`mcpServers: {s: {command: my tools/run, reads: all, approve: always}}`: {
			Transport: TransportStdio, Command: filepath.Join(dir, "my tools", "run"), ApproveAlways: true},
		`mcpServers: {a: &a {command: c, args: ["$${TOKEN}"], disabled: true}, b: {isActive: false, url: "${PLUMB_UNSET}"}, s: {<<: *a, disabled: false}}`: {
			Transport: TransportStdio, Command: "c", Args: []string{"${TOKEN}"}},
	} {
		servers := loadText(t, text).Servers
		want.Name, want.Place = "s", servers[0].Place
		if want.Dir == "" {
			want.Dir = dir
		}
		equal(t, servers, []Server{want})
	}
}

func TestServersAreSorted(t *testing.T) {
	isolate(t)
	servers := loadText(t, "mcpServers:\n  b: {command: c}\n  a: {command: c}").Servers
	equal(t, []string{servers[0].Name, servers[0].Place, servers[1].Name}, []string{"a", "plumb.yaml:3", "b"})
}

func TestSecrets(t *testing.T) {
	isolate(t)
	s := loadText(t, `
model:
  name: qwen3-instruct
  base_url: http://h/v1?key=query-1&api-version=2025-01-01
  api_key: model-1
  headers: {Authorization: Bearer header-1, X-Key: header-2, X-Team: data-team-1, Cookie: "sid=cookie-1"}
  extra_body: {app_secret: body-1, user: data-team-2}
  fallback: {name: m, base_url: "http://h", api_key: ollama}
mcpServers:
  a:
    command: run
    args: [--api-key, flag-1, --token=flag-2, --header, "Authorization: Bearer flag-3", --region, cn-north-1, "pg://u:url-%401@h/warehouse"]
    env:
      REGION: east-china-1
      AMAP_KEY: env-one
      DB_PASSWORD: two words
      PARTITION_KEY: order_date
      TOKEN_FILE: /run/token-1
      SSH_KEY: /home/etl/id_rsa
      API_KEY: EMPTY
      PG_PASSWORD: postgres
  b: {command: run, disabled: true, env: {TOKEN: unused-1}}
bigdata: {platforms: {p: {token: platform-1, user: scheduler-1}}}
`)
	equal(t, s.Secrets, slices.Sorted(slices.Values([]string{
		"query-1", "model-1", "header-1", "header-2", "sid=cookie-1", "cookie-1", "body-1", "flag-1", "flag-2", "flag-3",
		"url-%401", "url-@1", "dTp1cmwtQDE=", "env-one", "two words", "platform-1",
	})))
}
