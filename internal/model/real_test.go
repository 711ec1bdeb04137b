//go:build realmodel

package model_test

import (
	"os"
	"testing"

	"github.com/plumb-agent/plumb/internal/config"
	"github.com/plumb-agent/plumb/internal/model"
)

func realClient(t *testing.T) *model.Client {
	settings := config.Model{BaseURL: os.Getenv("OPENAI_BASE_URL"), Name: os.Getenv("PLUMB_MODEL"), ExtraBody: []byte(`{"temperature":0}`)}
	if settings.BaseURL == "" {
		t.Fatal(`no model is named; run eval "$(rig/model/start)" first`)
	}
	return model.New(settings)
}

func TestRealModelCallsATool(t *testing.T) {
	client := realClient(t)
	request := model.Request{
		MaxTokens: 60,
		Messages:  []model.Message{{Role: model.User, Content: "What is the weather in Oslo?"}},
		Tools: []model.Tool{{
			Name: "weather.now", Description: "The weather in a city",
			Schema: []byte(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
		}},
	}
	message := ask(t, client, request).Message
	if len(message.Calls) != 1 {
		t.Fatalf("got %+v, want one call", message)
	}
	same(t, "tool", message.Calls[0].Name, "weather.now")
	holds(t, message.Calls[0].Arguments, "Oslo")

	request.Messages = append(request.Messages, message, model.Message{Role: model.ToolRole, CallID: message.Calls[0].ID, Content: `{"sky":"snow","celsius":-17}`})
	holds(t, ask(t, client, request).Message.Content, "17")
}
