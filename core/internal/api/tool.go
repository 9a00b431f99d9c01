package api

// Tools is the result of "tools".
type Tools struct {
	Tools []Tool `json:"tools"`
}

// Tool is something that an agent can call.
type Tool struct {
	Name string `json:"name"`
	// Description is written for a model.
	Description string `json:"description"`
	InputSchema Schema `json:"input_schema"`
	// Writes is whether a call can change a file.
	Writes bool `json:"writes"`
}

// Schema is the part of JSON Schema that every model provider accepts.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

// CallToolParams are the parameters of "call_tool". A tool reaches no file outside Dir's work tree.
type CallToolParams struct {
	Where
	Name string `json:"name"`
	// Arguments is as the model gave it.
	Arguments map[string]any `json:"arguments"`
	// Preview makes a tool that writes check the call and tell what it would change, so that a host can ask for leave.
	Preview bool `json:"preview,omitempty"`
}

// ToolAnswer is the result of "call_tool".
type ToolAnswer struct {
	// Text is for the model, as it is: bounded, redacted, and marked as records.
	Text string `json:"text"`
	// Failed is whether Text tells of a mistake or a fault.
	Failed bool `json:"failed,omitempty"`
	// File is the absolute path of the file that the call is about or writes, for a host's rules on access.
	File string `json:"file,omitempty"`
	// Files takes the place of File for an answer that quotes several.
	Files []string `json:"files,omitempty"`
	// Diff is a preview's change to File, as the hunks of a unified diff.
	Diff string `json:"diff,omitempty"`
}
