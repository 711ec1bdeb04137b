package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	validMaxBytes = 16 << 20
	validMaxDepth = 100
	// Exact arithmetic on a number costs as much as its digits written out.
	validMaxDigits = 1000
)

// Validate is the Valid guard. It coerces arguments to the schema where that
// loses nothing, checks them, and gives them as compact JSON with sorted keys,
// so that equal calls are equal bytes. The error is a sentence for the model.
//
// Whatever part of a schema cannot be compiled is left for the tool to check.
func Validate(schema, arguments json.RawMessage) (json.RawMessage, error) {
	value, err := validDecode(arguments)
	if err != nil {
		return nil, err
	}
	if compiled := validSchemas.compiled(schema); compiled != nil {
		coercion := validCoercion{steps: validStepsPerByte * (len(schema) + len(arguments))}
		if object, ok := coercion.to(compiled, value, 0).(map[string]any); ok {
			value = object
		}
		if err := validExplain(compiled, value); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(validCanonical(value)); err != nil {
		return nil, fmt.Errorf("the arguments cannot be written as JSON: %w", err)
	}
	return bytes.TrimSpace(out.Bytes()), nil
}

func validDecode(arguments json.RawMessage) (map[string]any, error) {
	if len(arguments) > validMaxBytes {
		return nil, fmt.Errorf("the arguments are over %d MiB; send less", validMaxBytes>>20)
	}
	text := strings.TrimSpace(string(arguments))
	if text == "" || text == "null" {
		return map[string]any{}, nil
	}
	value, err := validParse(text)
	if err != nil {
		return nil, err
	}
	if encoded, ok := value.(string); ok {
		value, _ = validParse(encoded)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New(`the arguments must be one JSON object, like {"name": "value"}`)
	}
	return object, nil
}

// validParse reads JSON with its numbers as written.
func validParse(text string) (any, error) {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, errors.New("the arguments are not valid JSON; write them again as one complete object")
	}
	if err := validWithinLimits(value, 0); err != nil {
		return nil, err
	}
	return value, nil
}

func validWithinLimits(value any, depth int) error {
	if depth > validMaxDepth {
		return fmt.Errorf("the arguments nest deeper than %d levels; flatten them", validMaxDepth)
	}
	switch v := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
		shift, _ := strconv.ParseInt(exponent, 10, 32) // 0 if absent, clamped if huge
		if int64(len(v))+max(shift, -shift) > validMaxDigits {
			return fmt.Errorf("a number has over %d digits; pass it as a string", validMaxDigits)
		}
	case []any:
		for _, item := range v {
			if err := validWithinLimits(item, depth+1); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, item := range v {
			if err := validWithinLimits(item, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// validCanonical gives every number one spelling, in place: 5.0 and 5e0 become 5.
func validCanonical(value any) any {
	switch v := value.(type) {
	case json.Number:
		if exact, ok := new(big.Rat).SetString(string(v)); ok {
			return json.Number(validDecimal(exact))
		}
	case []any:
		for i, item := range v {
			v[i] = validCanonical(item)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = validCanonical(item)
		}
	}
	return value
}

func validDecimal(number *big.Rat) string {
	places, _ := number.FloatPrec()
	return number.FloatString(places)
}
