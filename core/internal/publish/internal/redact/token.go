package redact

import "strings"

// format is a kind of token that its issuer marks with a prefix.
type format struct {
	prefix string
	// The prefix is followed by at least least bytes of the class body.
	body  class
	least int
	kind  string
}

// formats is searched in order, so a prefix comes before any shorter one that it starts with.
var formats = [...]format{
	{"ghp_", alnum, 30, "GitHub token"},
	{"gho_", alnum, 30, "GitHub token"},
	{"ghu_", alnum, 30, "GitHub token"},
	{"ghs_", alnum, 30, "GitHub token"},
	{"ghr_", alnum, 30, "GitHub token"},
	{"github_pat_", word, 30, "GitHub token"},
	{"glpat-", word | dot, 20, "GitLab token"},
	{"glrt-", word | dot, 20, "GitLab token"},
	{"gldt-", word, 20, "GitLab token"},
	{"AKIA", upper | digit, 16, "AWS access key"},
	{"ASIA", upper | digit, 16, "AWS access key"},
	{"AIza", word, 30, "Google API key"},
	{"GOCSPX-", word, 20, "Google client secret"},
	{"ya29.", word | dot, 20, "Google access token"},
	{"sk-ant-", word, 20, "Anthropic key"},
	{"sk-", word, 20, "API key"},
	{"sk_live_", alnum, 16, "Stripe key"},
	{"sk_test_", alnum, 16, "Stripe key"},
	{"rk_live_", alnum, 16, "Stripe key"},
	{"whsec_", base64, 24, "webhook secret"},
	{"xoxb-", word, 16, "Slack token"},
	{"xoxp-", word, 16, "Slack token"},
	{"xoxa-", word, 16, "Slack token"},
	{"xoxr-", word, 16, "Slack token"},
	{"xoxs-", word, 16, "Slack token"},
	{"xapp-", word, 16, "Slack token"},
	{"hooks.slack.com/services/", base64, 30, "Slack webhook"},
	{"npm_", alnum, 30, "npm token"},
	{"pypi-AgE", word, 40, "PyPI token"},
	{"hf_", alnum, 30, "Hugging Face token"},
	{"gsk_", alnum, 40, "Groq key"},
	{"xai-", alnum, 40, "xAI key"},
	{"SG.", word | dot, 60, "SendGrid key"},
	{"shpat_", alnum, 30, "Shopify token"},
	{"dop_v1_", alnum, 40, "DigitalOcean token"},
	{"dckr_pat_", word, 20, "Docker token"},
	{"hvs.", word, 24, "Vault token"},
	{"lin_api_", alnum, 30, "Linear key"},
	{"AGE-SECRET-KEY-", upper | digit, 40, "age key"},
	{"eyJ", word | dot, 30, "JSON web token"},
}

// Every token starts with a word this long, but for the few whose prefix has a dot.
const longWord = 19

// token finds a token that starts with the word from start to end.
func token(text string, start, end int) span {
	first := at(text, start)
	if end-start < longWord && (at(text, end) != '.' || first != 'h' && first != 'y' && first != 'S') {
		return span{}
	}
	for i := range formats {
		f := &formats[i]
		if first != f.prefix[0] || !strings.HasPrefix(text[start:], f.prefix) {
			continue
		}
		from := start + len(f.prefix)
		body := strings.TrimRight(text[from:skip(text, from, f.body)], ".")
		if len(body) >= f.least && f.accepts(body) {
			return span{start, from + len(body), f.kind}
		}
	}
	return span{}
}

// accepts tells a token from a name with the same prefix, such as the CSS class sk-folding-cube-spinner.
func (f *format) accepts(body string) bool {
	switch f.prefix {
	case "eyJ":
		return strings.Count(body, ".") >= 2
	case "AKIA", "ASIA":
		return len(body) == f.least
	case "sk-", "hvs.", "SG.":
		for part := range strings.SplitSeq(body, "-") {
			if len(part) >= 12 && (has(part, digit) || f.prefix == "sk-" && has(part, upper)) {
				return true
			}
		}
		return false
	}
	return true
}
