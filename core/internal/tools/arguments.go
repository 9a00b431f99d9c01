package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Decode checks a model's arguments against a schema, naming every mistake, and stores them in into.
// It forgives what models often do: null for an argument left out, and a number or a list sent as a string.
func Decode(schema api.Schema, arguments map[string]any, into any) error {
	var c checker
	checked := c.object(schema, arguments, "")
	if len(c.mistakes) > 0 {
		return errors.New(strings.Join(c.mistakes, "; "))
	}
	encoded, err := json.Marshal(checked)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

type checker struct{ mistakes []string }

func (c *checker) failf(format string, args ...any) {
	c.mistakes = append(c.mistakes, fmt.Sprintf(format, args...))
}

func (c *checker) object(schema api.Schema, fields map[string]any, prefix string) map[string]any {
	checked := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if property, known := schema.Properties[name]; !known {
			c.failf("%.40q is not one of %s", prefix+name, strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "))
		} else if fields[name] != nil {
			checked[name] = c.value(property, fields[name], prefix+name)
		}
	}
	for _, name := range schema.Required {
		if fields[name] == nil || fields[name] == "" {
			c.failf("%s is missing", prefix+name)
		}
	}
	return checked
}

func (c *checker) value(schema api.Schema, value any, name string) any {
	if text, ok := value.(string); ok && schema.Type != "string" {
		_ = json.Unmarshal([]byte(text), &value) // If it fails, the string is refused below.
	}
	switch value := value.(type) {
	case string:
		if schema.Enum != nil && !slices.Contains(schema.Enum, value) {
			c.failf("%s must be one of %s", name, strings.Join(schema.Enum, ", "))
		}
		if schema.Type == "string" {
			return value
		}
	case float64:
		if schema.Type == "integer" && value == math.Trunc(value) && value >= 0 {
			return int(min(value, math.MaxInt32))
		}
	case []any:
		if schema.Type == "array" {
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = c.value(*schema.Items, item, name+"["+strconv.Itoa(i)+"]")
			}
			return items
		}
	case map[string]any:
		if schema.Type == "object" {
			return c.object(schema, value, name+".")
		}
	}
	c.failf("%s must be %s", name, map[string]string{
		"string": "a string", "integer": "a whole number, not negative", "array": "an array", "object": "an object",
	}[schema.Type])
	return nil
}
