package redact

import (
	"strings"
)

// options are the flags by which programs take a password, though their names do not say so.
var options = [...]struct {
	flags string
	// programs are what the command line must hold.
	programs []string
	// attached is set where a word after a space is something else.
	attached bool
	// separator, if set, parts a user from the password.
	separator string
}{
	{flags: "p", programs: []string{"mysql", "mariadb"}, attached: true},
	{flags: "p", programs: []string{"7z ", "rar "}, attached: true},
	{flags: "p", programs: []string{"sshpass -", "docker login", "podman login", "registry login", "az login", "oc login", "cf login", "mongosh ", "mongo -", "mongodump ", "mongorestore ", "mongoimport ", "mongoexport ", "cqlsh "}},
	{flags: "P", programs: []string{"sqlcmd ", "bcp ", "mosquitto_", "zip ", "ipmitool "}},
	{flags: "a", programs: []string{"redis-cli ", "valkey-cli "}},
	{flags: "w", programs: []string{"ldapsearch ", "ldapadd ", "ldapmodify ", "add-generic-password "}},
	{flags: "u su sSu user U proxy-user", programs: []string{"curl "}, separator: ":"},
	{flags: "b cookie", programs: []string{"curl "}, separator: "="},
	{flags: "a auth", programs: []string{"http -", "https -"}, separator: ":"},
	{flags: "U", programs: []string{"smbclient "}, separator: "%"},
	{flags: "pass passin passout", programs: []string{"openssl "}, separator: "pass:"},
}

// option finds the password that a flag gives to a known program.
func option(text string, start, end int) span {
	dashes := skipBack(text, start, joiner)
	if !is(text, dashes-1, blank) {
		return span{}
	}
	for i := range options {
		o := &options[i]
		from := end + 1
		switch listed := strings.Contains(" "+o.flags+" ", " "+text[start:end]+" "); {
		case listed && at(text, end) == ' ' && !o.attached, listed && at(text, end) == '=':
		case start-dashes == 1 && o.flags[0] == text[start] && at(o.flags, 1) <= ' ' && at(text, start+1) != ' ':
			from = start + 1
		default:
			continue
		}
		if !commandIs(text, start, o.programs) {
			continue
		}
		l := wordAt(text, from)
		if o.separator != "" {
			user, password, _ := strings.Cut(l.value, o.separator)
			l.value, l.start = password, l.start+len(user)+len(o.separator)
			if o.separator == "=" && !random(password) {
				return span{}
			}
			if password == "" && len(user) > 20 && random(user) { // A key in the user's place.
				l.value, l.start = user, l.start-len(user)-len(o.separator)
			}
		}
		return password(l, "password on a command line")
	}
	return span{}
}

// password is a literal whose place leaves no doubt about it.
func password(l literal, kind string) span {
	if len(l.value) < 4 || l.value[0] == '-' || placeholder(l.value) || among(l.value, "password pass passwd") {
		return span{}
	}
	return span{l.start, l.start + len(l.value), kind}
}

// commandIs reports whether one of some programs is the last command before a flag.
func commandIs(text string, flag int, programs []string) bool {
	line := strings.ReplaceAll(strings.ReplaceAll(text[max(0, flag-reach):flag], "\r", ""), "\\\n", " ")
	line = line[strings.LastIndexAny(line, "\n|;&")+1:]
	for _, program := range programs {
		i := strings.LastIndex(line, program)
		if i < 0 || is(line, i-1, alnum) && !strings.HasSuffix(line[:i], "un") {
			continue
		}
		// The flags of docker run, and of the ssh that sshpass starts, are their own.
		if rest := line[i:]; !strings.Contains(rest, " ssh ") && !strings.Contains(rest, " scp ") && !strings.HasSuffix(line[:i], "name ") {
			return true
		}
	}
	return false
}

// wordAt reads an argument of a command line.
func wordAt(text string, from int) literal {
	if l := literalAt(text, from); l.quoted {
		return l
	}
	value := text[from:min(len(text), from+longestValue)]
	if end := strings.IndexAny(value, " \t\r\n\"'`\\;"); end >= 0 {
		value = value[:end]
	}
	value = strings.TrimRight(value, ".,:)")
	return literal{value, from, false, from + len(value)}
}

// identified finds the password of IDENTIFIED [WITH plugin] BY in SQL.
func identified(text string, i int) span {
	for range 3 {
		l := wordAt(text, skipSpace(text, i))
		if i = l.next; among(l.value, "by") {
			// Oracle needs no quotes, and "identified by" is also English, so two signs of SQL are wanted.
			capitals := l.value == "BY"
			l = wordAt(text, skipSpace(text, i))
			if capitals && l.quoted || (capitals || l.quoted) && (at(text, l.next) == ';' || madeUp(l.value)) {
				return password(l, "password in SQL")
			}
			break
		}
	}
	return span{}
}

// beforeTCP finds the password of user:password@tcp(host), which Go's MySQL driver takes.
func beforeTCP(text string, start int) span {
	if !strings.HasPrefix(text[max(0, start-1):], "@tcp(") {
		return span{}
	}
	line := lineBefore(text, start-1)
	_, value, _ := strings.Cut(line[strings.LastIndexAny(line, " \t\"'`/")+1:], ":")
	return password(literal{value: value, start: start - 1 - len(value)}, "password in a connection string")
}

// oracle finds the password of jdbc:oracle:thin:user/password@host.
func oracle(text string, end int) span {
	if !strings.HasSuffix(text[:end], "oracle:thin") {
		return span{}
	}
	account, _, _ := strings.Cut(wordAt(text, end).value, "@")
	user, value, _ := strings.Cut(account, "/")
	return password(literal{value: value, start: end + len(user) + 1}, "password in a connection string")
}

// pgpass finds the password of a line host:port:database:user:password, given the colon before the port.
func pgpass(text string, colon int) span {
	port := max(skip(text, colon+1, digit), colon+2)
	if at(text, port) != ':' || text[colon+1] != '*' && port-colon <= 4 {
		return span{}
	}
	host := skipBack(text, colon, word|dot)
	if at(text, host-1) == '*' {
		host--
	}
	l := wordAt(text, port+1)
	fields := strings.SplitN(l.value, ":", 3)
	if host == colon || len(fields) < 3 || at(text, host-1) == ':' || at(text, host-1) == '/' || strings.Trim(lowerASCII(l.value), "0123456789abcdef:/") == "" {
		return span{}
	}
	for _, name := range fields[:2] {
		if name != "*" && (!is(name, 0, letter) || !only(name, word|dot)) {
			return span{}
		}
	}
	return password(literal{value: fields[2], start: l.next - len(fields[2])}, "password in .pgpass")
}

// cookies finds the content of a Cookie header, if a value in it looks random.
func cookies(text string, from int) span {
	from = skip(text, from, blank)
	header := text[from:min(len(text), from+longestValue)]
	if end := strings.IndexAny(header, "\r\n\"'`\\"); end >= 0 {
		header = header[:end]
	}
	for cookie := range strings.SplitSeq(header, ";") {
		if _, value, _ := strings.Cut(cookie, "="); len(value) >= 16 && random(value) {
			return span{from, from + len(header), "cookie"}
		}
	}
	return span{}
}
