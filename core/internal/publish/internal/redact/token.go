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
	{"sb_secret_", word, 20, "Supabase key"},
	{"sbp_", word, 30, "Supabase token"},
	{"sntrys_", base64 | joiner, 30, "Sentry token"},
	{"sntryu_", alnum, 30, "Sentry token"},
	{"glptt-", word, 20, "GitLab token"},
	{"glcbt-", word, 20, "GitLab token"},
	{"gloas-", word, 20, "GitLab token"},
	{"glagent-", word, 20, "GitLab token"},
	{"glsa_", word, 30, "Grafana token"},
	{"glc_", base64, 30, "Grafana token"},
	{"pplx-", alnum, 28, "Perplexity key"},
	{"r8_", alnum, 28, "Replicate token"},
	{"nvapi-", word, 28, "NVIDIA key"},
	{"csk-", alnum, 28, "Cerebras key"},
	{"tvly-", word, 24, "Tavily key"},
	{"pcsk_", word, 28, "Pinecone key"},
	{"lsv2_", word, 28, "LangSmith key"},
	{"fw_", alnum, 24, "Fireworks key"},
	{"fc-", alnum, 32, "Firecrawl key"},
	{"ntn_", alnum, 28, "Notion token"},
	{"figd_", word, 28, "Figma token"},
	{"ATATT", base64 | joiner, 28, "Atlassian token"},
	{"ATBB", word, 28, "Bitbucket token"},
	{"PMAK-", word, 28, "Postman key"},
	{"NRAK-", alnum, 24, "New Relic key"},
	{"dapi", word, 32, "Databricks token"},
	{"dp.st.", word | dot, 28, "Doppler token"},
	{"dp.pt.", alnum, 28, "Doppler token"},
	{"hvb.", word, 24, "Vault token"},
	{"ops_eyJ", base64 | joiner, 30, "1Password token"},
	{"pul-", alnum, 40, "Pulumi token"},
	{"tskey-", word, 24, "Tailscale key"},
	{"nfp_", alnum, 28, "Netlify token"},
	{"vcp_", alnum, 24, "Vercel token"},
	{"vck_", alnum, 24, "Vercel key"},
	{"rnd_", alnum, 24, "Render key"},
	{"fm2_", base64 | joiner, 40, "Fly.io token"},
	{"fo1_", word, 40, "Fly.io token"},
	{"HRKU-", word, 28, "Heroku key"},
	{"napi_", alnum, 28, "Neon key"},
	{"npg_", alnum, 12, "Neon password"},
	{"pscale_", word | dot, 32, "PlanetScale token"},
	{"doo_v1_", alnum, 40, "DigitalOcean token"},
	{"dor_v1_", alnum, 40, "DigitalOcean token"},
	{"ABSK", base64, 60, "AWS Bedrock key"},
	{"re_", word, 28, "Resend key"},
	{"xkeysib-", word, 40, "Brevo key"},
	{"phx_", alnum, 28, "PostHog key"},
	{"shpss_", alnum, 30, "Shopify token"},
	{"shpca_", alnum, 30, "Shopify token"},
	{"sq0atp-", word, 20, "Square token"},
	{"sq0csp-", word, 28, "Square secret"},
	{"rubygems_", alnum, 40, "RubyGems key"},
	{"sqp_", alnum, 40, "Sonar token"},
	{"squ_", alnum, 40, "Sonar token"},
	{"CCIPAT_", word, 28, "CircleCI token"},
	{"bkua_", alnum, 40, "Buildkite token"},
	{"xoxe-", word, 16, "Slack token"},
	{"xoxc-", word, 16, "Slack token"},
	{"hooks.slack.com/workflows/", base64, 30, "Slack webhook"},
	{"hooks.slack.com/triggers/", base64, 30, "Slack webhook"},
	{"hooks.zapier.com/hooks/catch/", base64, 10, "Zapier webhook"},
	{"discord.com/api/webhooks/", base64 | joiner, 30, "Discord webhook"},
	{"discordapp.com/api/webhooks/", base64 | joiner, 30, "Discord webhook"},
	{"webhook.office.com/webhookb2/", base64 | joiner | atSign, 30, "Teams webhook"},
	{"eyJ", word | dot, 30, "JSON web token"},
}

// Every token starts with a word this long, but for the few whose prefix has a dot.
const longWord = 16

// token finds a token that starts with the word from start to end.
func token(text string, start, end int) span {
	first := at(text, start)
	if end-start < longWord && (at(text, end) != '.' || strings.IndexByte("hySdw", first) < 0) {
		return telegram(text, start, end)
	}
	for i := range formats {
		f := &formats[i]
		if first != f.prefix[0] || !strings.HasPrefix(text[start:], f.prefix) {
			continue
		}
		from := start + len(f.prefix)
		body := strings.TrimRight(text[from:skip(text[:min(len(text), from+4*longestValue)], from, f.body)], ".")
		if len(body) >= f.least && f.accepts(body) {
			return span{start, from + len(body), f.kind}
		}
	}
	return selfDescribed(text, start, end)
}

// selfDescribed finds a token of any issuer whose prefix says what it is, such as acme_sk_… or acme_live_….
func selfDescribed(text string, start, end int) span {
	const longestPrefix, least = 24, 20
	marked := false
	for i := start; i < min(end, start+longestPrefix); {
		next := skip(text, i, alnum)
		part := text[i:next]
		if len(part) >= least && marked && random(part) && (has(part, upper) || at(text, i-1) == '_' && len(part) >= 32) {
			return span{start, end, "token"}
		}
		if has(part, upper) || among(part, "pk pub public publishable cache") {
			break
		}
		marked = marked || among(part, "secret sk pat live api apikey token tok key")
		i = next + 1
	}
	return span{}
}

// telegram finds a bot's token, which is its number, a colon and AA….
func telegram(text string, start, end int) span {
	if !strings.HasPrefix(text[end:], ":AA") || end-skipBack(text, end, digit) < 8 {
		return span{}
	}
	if to := skip(text, end+1, word); to-end > 30 {
		return span{max(start, skipBack(text, end, digit)), to, "Telegram token"}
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
	// A short prefix also starts names such as re_match_any_of_these_patterns.
	return strings.Trim(body, "xX") != "" && !spelled(body) &&
		(has(body, digit) || random(body) || len(f.prefix) > 3 && !has(body, joiner))
}
