package model_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/plumb-agent/plumb/internal/model"
	"github.com/plumb-agent/plumb/internal/model/modeltest"
)

func refusal(status int, message string) modeltest.Response {
	return modeltest.Fail(status, errorBody(message))
}

// inEveryShape gives one complaint in each body shape, and inside a 200.
func inEveryShape(status int, message string) []modeltest.Response {
	nested := errorBody(message)
	quoted := strings.TrimSuffix(strings.TrimPrefix(nested, `{"error":{"message":`), `,"code":null}}`)
	flat := `{"object":"error","message":` + quoted + `,"code":400}`
	return []modeltest.Response{
		modeltest.Fail(status, nested),
		modeltest.Fail(status, flat),
		modeltest.Fail(status, "["+nested+"]"),
		modeltest.Fail(status, `{"error":`+quoted+`}`),
		modeltest.Fail(status, `{"detail":`+quoted+`}`),
		modeltest.Fail(status, message),
		raw(nested),
		stream(nested, done),
		stream(flat, done),
		raw(`error: {"code":500,"message":` + quoted + "}\n\n" + frames(done)),
		raw("event: error\ndata: " + message + "\n\n"),
		raw(frames(content("so")) + nested),
	}
}

func TestNoTools(t *testing.T) {
	for message, status := range map[string]int{
		`"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`: 400,
		"registry/library/gemma:2b does not support tools":                                       400,
		"tools param requires --jinja flag":                                                      500,
		"Unsupported param: tools":                                                               500,
		"Unsupported tool_call_parser: None":                                                     500,
		"InternalError.Algo.InvalidParameter: The tool call is not supported.":                   400,
		"deepseek-reasoner does not support Function Calling":                                    400,
		"Function call is not supported for this model":                                          400,
		"Unrecognized request argument supplied: tools":                                          400,
		"'tools' is not supported with this model":                                               400,
		"当前模型不支持工具调用":                                                                            400,
	} {
		for _, response := range inEveryShape(status, message) {
			server := modeltest.Script(t, response)
			holds(t, askInVain(t, clientOf(server), withTools, model.NoTools).Message, "protocol")
			same(t, "requests for "+response.Body, len(server.Requests()), 1)
		}
	}
}

func TestOverflow(t *testing.T) {
	for message, size := range map[string]int{
		"This model's maximum context length is 4096 tokens. However, you requested 5000 tokens":               4096,
		"'max_tokens' or 'max_completion_tokens' is too large: 900. The maximum context length is 2048 tokens": 2048,
		"the request exceeds the available context size, try increasing it":                                    0,
		"request (9000 tokens) exceeds the available context size (8192 tokens)":                               8192,
		"The input (9000 tokens) is longer than the model's context length (8192 tokens).":                     8192,
		"Your input exceeds the context window of this model":                                                  0,
		"prompt is too long: 213462 tokens > 200000 maximum":                                                   200000,
		"The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)":               1048575,
		"Invalid request: Your request exceeded model token limit: 262144":                                     262144,
		"InternalError.Algo.InvalidParameter: Range of input length should be [1, 30720]":                      30720,
		"Total tokens of image and text exceed max message tokens":                                             0,
	} {
		for _, response := range inEveryShape(http.StatusInternalServerError, message) {
			server := modeltest.Script(t, response)
			failed := askInVain(t, clientOf(server), model.Request{Messages: question, MaxTokens: 900}, model.Overflow)
			same(t, "context in "+response.Body, failed.Context, size)
			same(t, "requests for "+response.Body, len(server.Requests()), 1)
		}
	}
	server := modeltest.Script(t, modeltest.Fail(400, `{"error":{"message":"too big","type":"exceed_context_size_error","n_ctx":512}}`))
	same(t, "n_ctx", askInVain(t, clientOf(server), plain, model.Overflow).Context, 512)
}

func TestFinalFailures(t *testing.T) {
	for _, c := range []struct {
		response modeltest.Response
		fault    model.Fault
		fix      string
	}{
		{refusal(401, "no"), model.Rejected, "check api_key"},
		{refusal(400, "API key not valid. Please pass a valid API key."), model.Rejected, "check api_key"},
		{raw(`{"code":401,"msg":"token expired"}`), model.Rejected, "check api_key"},
		{refusal(403, "no"), model.Rejected, "may use this model"},
		{refusal(402, "Insufficient Balance"), model.Rejected, "top up"},
		{refusal(429, "余额不足或无可用资源包,请充值。"), model.Rejected, "top up"},
		{refusal(404, "The model `x` does not exist"), model.Rejected, "model's name"},
		{modeltest.Fail(404, "<html><title>Not Found</title></html>"), model.Rejected, "(status 404: Not Found); check base_url"},
		{raw("<!doctype html><p>welcome"), model.Rejected, "check base_url"},
		{raw(`{"version":"1.0"}`), model.Rejected, "check base_url"},
		{refusal(500, "System message must be at the beginning."), model.Rejected, "server's log"},
		{refusal(400, "Invalid schema for function 'status': tools[0] is wrong"), model.Rejected, "Invalid schema"},
		{refusal(400, "Input data may contain inappropriate content."), model.Rejected, "content filter"},
		{stream(content("a"), finish("sensitive"), done), model.Rejected, "content filter"},
		{stream(content("a"), finish("content_filter"), done), model.Rejected, "content filter"},
		{stream(content("a"), finish("model_context_window_exceeded"), done), model.Overflow, "set context"},
		{modeltest.Fail(413, ""), model.Overflow, "set context"},
	} {
		t.Run(c.response.Body, func(t *testing.T) {
			server := modeltest.Script(t, c.response)
			message := askInVain(t, clientOf(server), withTools, c.fault).Message
			holds(t, message, "plumb.yaml:1: model scripted at "+server.URL)
			holds(t, message, c.fix)
			same(t, "requests", len(server.Requests()), 1)
		})
	}
}

func TestRefusedExtraBodyIsNamed(t *testing.T) {
	for _, c := range [][2]string{
		{"thinking", "Unsupported thinking type for the current model: auto"},
		{"store", `Unknown name "store": Cannot find field.`},
		{"enable_thinking", "parameter.enable_thinking must be set to false for non-streaming calls"},
		{"reasoning_effort", "Function tools with reasoning_effort are not supported for this model"},
		{"response_format", "This response_format type is unavailable now"},
		{"max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."},
	} {
		client := clientWithExtra(modeltest.Script(t, refusal(400, c[1])), `{"seed":1,"`+c[0]+`":1}`)
		holds(t, askInVain(t, client, withTools, model.Rejected).Message, "remove "+c[0]+" in extra_body")
	}
}

func TestToolComplaintWithoutToolsIsFinal(t *testing.T) {
	askInVain(t, clientOf(modeltest.Script(t, refusal(400, "m does not support tools"))), plain, model.Rejected)
}

func TestMessageIsOneSafeLine(t *testing.T) {
	server := modeltest.Script(t, refusal(401, "bad key sk-first-secret,\n\x1b[2J header-secret query-secret url-secret "+strings.Repeat("长", 5000)))
	settings := server.Model()
	settings.APIKey = "sk-first-secret\n"
	settings.Headers = map[string]string{"X-Key": "Token header-secret"}
	settings.BaseURL = strings.Replace(server.URL, "//", "//me:url-secret@", 1) + "?key=query-secret"
	client := model.New(settings)
	message := askInVain(t, client, plain, model.Rejected).Message
	holds(t, message, "bad key ***")
	if strings.Contains(message, "secret") || strings.ContainsAny(message, "\n\x1b") || len([]rune(message)) > 500 {
		t.Errorf("unsafe message %q", message)
	}
	same(t, "id", client.ID(), server.URL+" scripted")
}
