package api

// SummaryParams are the parameters of "summary_request". They name the prompt that ends a tasklet.
type SummaryParams struct {
	Where
	SessionID string `json:"session_id"`
	PromptID  string `json:"prompt_id"`
}

// SummaryRequest is the result of "summary_request": what to ask a model.
type SummaryRequest struct {
	// Wanted is false, and the rest absent, unless the user has turned model-written
	// summaries on and the prompt ends a tasklet.
	Wanted bool   `json:"wanted"`
	System string `json:"system,omitempty"`
	// Text is the conversation, bounded and redacted.
	Text string `json:"text,omitempty"`
	// Model is the one that served the prompt.
	Model string `json:"model,omitempty"`
}

// SummaryReplyParams are the parameters of "summary_reply".
type SummaryReplyParams struct {
	SummaryParams
	// Model is the one that was asked, as "provider/model".
	Model string `json:"model"`
	// Text is all that it said.
	Text string `json:"text"`
}
