package redact

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// noise builds the samples at run time, so that no scanner mistakes this file for a leak.
func noise(length int) string { return strings.Repeat("a1B2c3D4e5", 20)[:length] }

// secrets marks with «» what must go.
var secrets = []string{
	"use «ghp_" + noise(36) + "».",
	`"a\n«github_pat_` + noise(60) + `»"`,
	"«AKIA" + strings.ToUpper(noise(16)) + "»",
	"key «sk-ant-api03-" + noise(40) + "» works",
	"«sk-proj-" + noise(40) + "»",
	"«xoxb-1234-" + noise(24) + "»",
	"https://«hooks.slack.com/services/T01/B02/" + noise(24) + "»",
	"«eyJ" + noise(17) + ".eyJ" + noise(20) + "." + noise(20) + "»",
	"postgres://app:«p@ss»@db.example/app",
	"https://«" + noise(32) + "»@git.example/a.git",
	"https://example.com/?access_token=«" + noise(24) + "»&page=2",
	"Authorization: Bearer «" + noise(24) + "»",
	"Authorization: Basic «dXNlcjpwYXNz»",
	`password = "«hunter2»"`,
	`password = "«correct horse battery»"`,
	`const dbPassword: string = '«swordfish»';`,
	`{"client_secret": "«abcdef»"}`,
	`{\"password\":\"«abcdef»\"}`,
	`env["API_KEY"] = "«` + noise(12) + `»"`,
	`apiKey := "«` + noise(20) + `»"`,
	`var password string = "«swordfish»"`,
	"export DB_PASSWORD=«swordfish»",
	"POSTGRES_PASSWORD: «swordfish»",
	"password: «hunter2»",
	"The password is «hunter2». Use it.",
	"login --password «hunter2» --verbose",
	"aws_secret_access_key = «" + noise(20) + "/" + noise(19) + "»",
	"Server=db;Pwd=«Tr0ub4dor»;",
	"**Password:** «hunter2»",
	"**Password**: «hunter2»",
	"<password>«swordfish»</password>",
	"My API key is «" + noise(24) + "».",
	"secret key: «hunter2»",
	"curl -s \\\n  -u ann:«swordfish» https://example.com",
	"curl --user 'ann:«swordfish»'",
	"mysql -u root -p«swordfish»",
	"mysqldump -p'«swordfish»' shop",
	"-H 'Cookie: «theme=dark; sid=" + noise(24) + "»'",
	"Server=db;Password=«Tr0ub4dor»;",
	`"-----BEGIN PRIVATE KEY-----\n«` + noise(64) + `\nAb==»\n-----END PRIVATE KEY-----\n"`,
}

var code = []string{
	"docker run -u 1000:1000 app", "curl -u ann:$PASSWORD", "curl -u ann", "mysql -u root -p shop", "mysql -e x | grep -print0", "find . -print0",
	"<password>${env.PASSWORD}</password>", "login <password> now", "List<Secret> all", "the API key is missing", "the cache key is " + noise(24),
	"Cookie: theme=dark", "cookie: req.headers.cookie", `pwd = "/srv/app"`, "secret**2",
	`CLIENT_SECRET = "client_secret"`, `SIGNIN_TOKEN = "/oauth2/v2.0/token"`, "const RESET_PASSWORD = 100043;",
	"token = getToken()", "token = tokens[0]", "password = request.form.password1", "password = password2",
	"password: string", "secret: Uint8Array", "password: str = None", "login(password=password, token=token)",
	`token = "identifier"`, `token_type = "bearer12345"`, `if password == "" {`, `PASSWORD = "password"`,
	`"password": "Enter it again"`, `print("password: " + password + "!")`, `password = os.environ["PASSWORD"]`,
	"DB_PASSWORD=${DB_PASSWORD}", "API_KEY=$KEY", `secret: "{{ vault.secret }}"`, `API_KEY="your-key-here"`,
	"the password is required", "Token::Identifier", "token => token.kind", "max_token = 4096", `render_pass = "shadow"`,
	`class="sk-folding-cube-spinner-large"`, "task-" + noise(30), "ssh://git@example.com/a.git", "http://localhost:3000/@me",
	"postgres://user:password@localhost", "redis://:${PASSWORD}@cache", "Bearer authentication-scheme", "Basic ConfigurationOptions",
	`if strings.HasPrefix(s, "-----BEGIN PRIVATE KEY-----") { return parse(s) }`, "commit " + noise(40),
	"-----BEGIN PUBLIC KEY-----\n" + noise(64) + "\n-----END PUBLIC KEY-----",
}

func TestSecretsGo(t *testing.T) {
	for _, sample := range secrets {
		before, rest, _ := strings.Cut(sample, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, findings := new(Redactor).Redact(before + secret + after); got != before+Marker+after || len(findings) != 1 {
			t.Errorf("%s\nbecame %s with %v", sample, got, findings)
		}
	}
}

func TestEveryFormatIsFoundAtItsShortest(t *testing.T) {
	for _, f := range formats {
		body := strings.Repeat("A1", f.least)[:f.least]
		if f.prefix == "eyJ" {
			body = body[4:] + ".a.b"
		}
		for _, before := range []string{" ", `\n`} {
			if got := new(Redactor).Text(before + f.prefix + body + ")"); got != before+Marker+")" {
				t.Errorf("%s became %s", f.prefix, got)
			}
		}
	}
}

func TestCodeStays(t *testing.T) {
	for _, sample := range code {
		if got := new(Redactor).Text(sample); got != sample {
			t.Errorf("%s\nbecame %s", sample, got)
		}
	}
}

func TestAnAnswerIsKnownByItsQuestion(t *testing.T) {
	for _, c := range []struct{ question, answer, want string }{
		{"What is the database password?", "hunter2!", Marker},
		{"Which API key should I use?", noise(20), Marker},
		{"How should a password be hashed?", "argon2id", "argon2id"},
		{"Where is the password?", "in vault 2", "in vault 2"},
		{"Which branch?", "release2", "release2"},
	} {
		answers := []string{c.answer}
		if got := Answers(c.question, []string{"argon2id"}, answers); got[0] != c.want || answers[0] != c.answer {
			t.Errorf("%s %s became %s", c.question, c.answer, got)
		}
	}
}

func TestLinesKeepTheirNumbers(t *testing.T) {
	const begin, end = "-----BEGIN RSA PRIVATE KEY-----\r\n", "\r\n-----END RSA PRIVATE KEY-----\r\n"
	got, findings := new(Redactor).Redact(begin + noise(64) + "\r\n" + noise(64) + "\r\nAb==" + end + "PASSWORD=hunter2")
	if want := begin + Marker + "\r\n\r\n" + end + "PASSWORD=" + Marker; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []Finding{{"private key", 2}, {"value of PASSWORD", 6}}; !reflect.DeepEqual(findings, want) {
		t.Errorf("got %v, want %v", findings, want)
	}
}

func TestOptions(t *testing.T) {
	r, err := New(Options{Home: "/home/ann/", Patterns: []string{`(?i)acme-\d+`, `(?:pin|code) (?P<secret>\d{4})`, `^\d{3}$`}})
	if err != nil {
		t.Fatal(err)
	}
	got := r.Text("ACME-12, code 1234\n123\r\n/home/ann/app /home/anna /srv/home/ann /home/ann.")
	if want := "[REDACTED], code [REDACTED]\n[REDACTED]\r\n~/app /home/anna /srv/home/ann ~."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if r, _ = New(Options{Home: `C:\Users\ann`}); r.Text(`C:/Users/ann/a C:\Users\ann\b`) != `~/a ~\b` {
		t.Error("a Windows home folder stayed")
	}
	if _, err := New(Options{Patterns: []string{"("}}); err == nil {
		t.Error("a broken pattern was accepted")
	}
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	pieces := append([]string{Marker, " ", "\n", `"`, `\`, "=", "/home/ann", "password", "RED"}, code...)
	for _, sample := range secrets {
		pieces = append(pieces, strings.NewReplacer("«", "", "»", "").Replace(sample))
	}
	rapid.Check(t, func(t *rapid.T) {
		patterns := rapid.SliceOfN(rapid.SampledFrom([]string{`[A-Z]{3}`, `\S+`, `\].`, `.\[`, `x*`, `^.`, `~`}), 0, 2).Draw(t, "patterns")
		r, _ := New(Options{Patterns: patterns, Home: "/home/ann"})
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
		once := r.Text(text)
		if twice, findings := r.Redact(once); twice != once || findings != nil || strings.Count(once, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q became %q, then %q", text, once, twice)
		}
	})
}

// Rules look ahead and behind, and must not run off either end of a text.
func TestACutTextKeepsItsLines(t *testing.T) {
	table, err := os.ReadFile("../../testdata/texts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.SplitSeq(strings.NewReplacer("«", "", "»", "", "§", noise(24)).Replace(string(table)), "\n\n") {
		for i := range len(row) {
			for _, text := range []string{row[:i], row[i:], row[:i] + "\n" + row[i:], row[:i] + `\`, row[:i] + `"`} {
				if got := new(Redactor).Text(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
					t.Fatalf("%q became %q", text, got)
				}
			}
		}
	}
}

// Where a rule rereads the text, one long text takes sixteen times as long as its sixteen parts.
func TestTimeIsLinear(t *testing.T) {
	const whole = 1 << 15
	for _, piece := range []string{
		"password.", "password(", "password=", "password: |\n ", `"token", `, "name: secret ", "login(", "mysql -p", ":5432:a", "kind: Secret\n data:\n", "stringData{'",
		"${secret:", "secret=${a.", "<secret ", "hvs.", "Bearer a.", "secret/", "BEGIN ", "eyJaaaaaaaaaaaaaaaaaaa.", "a_", "secret=a|",
	} {
		cost := func(size int) time.Duration {
			text, start := strings.Repeat(piece, size/len(piece)), time.Now()
			for range whole / size {
				new(Redactor).Text(text)
			}
			return time.Since(start)
		}
		// A busy machine can spoil a timing, but hardly five.
		linear := false
		for i := 0; i < 5 && !linear; i++ {
			linear = cost(whole) < 5*cost(whole/16)+10*time.Millisecond
		}
		if !linear {
			t.Errorf("repeating %q costs more than its length", piece)
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	text := strings.Repeat(strings.Join(code, "\n")+strings.Repeat("\n\tresult, err := store.Lookup(ctx, name) // Find the entry.", 100), 100)
	r, _ := New(Options{Patterns: []string{`acme-\d+`}})
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r.Text(text)
	}
}
