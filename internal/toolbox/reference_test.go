//go:build integration && unix

package toolbox

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/config"
)

// reference returns the settings for one of the reference servers from npm.
func reference(t *testing.T, name string, args ...string) config.Server {
	t.Helper()
	program, _ := filepath.Abs("../../rig/.work/mcp/node_modules/.bin/mcp-server-" + name)
	if _, err := os.Stat(program); err != nil {
		t.Fatalf("the reference server %q is not installed: run rig/mcp/install", name)
	}
	return config.Server{
		Name: name, Place: "plumb.yaml:1", Transport: config.TransportStdio, Command: program, Args: args,
		DisabledTools: []string{"gzip-file-as-resource"}, // it fetches URLs
	}
}

// listenOn starts server-everything on a Unix socket, since given a port it would listen on every interface.
func listenOn(t *testing.T, socket, mode string) (stop func()) {
	t.Helper()
	_ = os.Remove(socket)
	cmd := exec.Command(reference(t, "everything").Command, mode)
	cmd.Env = environment(map[string]string{"PORT": socket})
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() { _ = cmd.Process.Kill(); _ = cmd.Wait() }
	t.Cleanup(stop)
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.Contains(lines.Text(), "on port "+socket) {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return stop
		}
	}
	t.Fatal("server-everything ended without listening")
	return nil
}

func proxyTo(socket string) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "localhost" },
		Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("unix", socket)
		}},
	}
}

func useEverything(t *testing.T, b *Box) {
	equal(t, "echo", call(t, b, "echo", `{"message":"任务"}`), "Echo: 任务")
	has(t, call(t, b, "get-sum", `{"a":2,"b":40}`), "42")
	weather := call(t, b, "get-structured-content", `{"location":"Chicago"}`)
	if !isContainer(weather) || strings.Count(weather, "temperature") != 1 {
		t.Errorf("not one copy of the weather: %s", weather)
	}
	has(t, call(t, b, "get-tiny-image", ""), "[image: image/png, ")
	has(t, call(t, b, "get-resource-links", `{"count":1}`), "[resource_link: ")
	fails(t.Context(), t, b, "get-sum", `{"a":"two"}`, Reported, "get-sum")
	fails(briefly(t), t, b, "trigger-long-running-operation", `{"duration":5,"steps":1}`, Timeout)
	equal(t, "echo after a timeout", call(t, b, "echo", `{"message":"again"}`), "Echo: again")
	// It offers these only to a client that advertises the capability.
	if names := toolNames(b); strings.Contains(names, "elicitation") || strings.Contains(names, "sampling") || strings.Contains(names, "roots") {
		t.Errorf("tools: %s", names)
	}
}

func TestReferenceEverythingOverStdio(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-ours")
	b := open(t, reference(t, "everything", "stdio"))
	useEverything(t, b)
	if env := call(t, b, "get-env", ""); strings.Contains(env, "sk-ours") || !strings.Contains(env, `"PATH"`) {
		t.Error("the server got our key, or no PATH")
	}
}

func TestReferenceEverythingOverHTTP(t *testing.T) {
	for _, c := range []struct {
		mode, path string
		transport  config.Transport
	}{{"streamableHttp", "/mcp", config.TransportHTTP}, {"sse", "/sse", config.TransportSSE}} {
		t.Run(c.mode, func(t *testing.T) {
			socket := filepath.Join(t.TempDir(), "s")
			stop := listenOn(t, socket, c.mode)
			s := reference(t, "everything")
			s.URL = strings.TrimSuffix(remote(t, c.transport, proxyTo(socket)).URL, "/mcp") + c.path
			var b *Box
			for _, s.Transport = range []config.Transport{c.transport, config.TransportAuto} {
				b = open(t, s)
				useEverything(t, b)
			}
			stop()
			listenOn(t, socket, c.mode)
			equal(t, "echo after a restart", call(t, b, "echo", `{"message":"back"}`), "Echo: back")
		})
	}
}

func TestReferenceFilesystem(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	allowed := filepath.Join(dir, "allowed")
	if err := os.Mkdir(allowed, 0o700); err != nil {
		t.Fatal(err)
	}
	b := open(t, reference(t, "filesystem", allowed))
	reads := map[string]bool{}
	for _, tool := range b.Tools() {
		reads[tool.Name] = tool.Reads
	}
	equal(t, "read_text_file reads", reads["read_text_file"], true)
	equal(t, "write_file reads", reads["write_file"], false)

	path, text := quote(filepath.Join(allowed, "日志.png")), strings.Repeat("内存不足 \"oom\"\n", 50_000)
	call(t, b, "write_file", fmt.Sprintf(`{"path":%s,"content":%s}`, path, quote(text)))
	equal(t, "the file comes back as written", call(t, b, "read_text_file", `{"path":`+path+`}`) == text, true)
	if media := call(t, b, "read_media_file", `{"path":`+path+`}`); len(media) > 500 {
		t.Errorf("binary content came through: %.200s", media)
	}
	fails(t.Context(), t, b, "read_text_file", `{"path":`+quote(filepath.Join(dir, "outside"))+`}`, Reported, "denied")
	has(t, outage(t, reference(t, "filesystem", filepath.Join(dir, "missing"))), "exit status 1", "missing")
}
