package imports

import (
	"path"
	"slices"
	"strings"
)

const pythonLibrary = `
	__future__ _thread abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64
	bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys
	compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses
	datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
	fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq
	hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale
	logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt
	ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform
	plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri
	random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site
	smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string
	stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap
	this threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing
	unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc
	zipapp zipfile zipimport zlib zoneinfo`

func (s *scanner) python(t tokens) {
	for i, word := range t {
		if word != "import" && word != "from" || !strings.Contains("\n;:", t.at(i-1)) {
			continue
		}
		if word == "import" {
			for _, module := range importList(t[i+1:]) {
				s.module(module, nil)
			}
			continue
		}
		end := i + 1
		for end < len(t) && t[end] != "import" && t[end] != "\n" {
			end++
		}
		if t.at(end) == "import" && end > i+1 {
			s.module(strings.Join(t[i+1:end], ""), importList(t[end+1:]))
		}
	}
	s.tests("py")
}

// importList reads "a.b as c, d", which may run over lines inside brackets.
func importList(t tokens) []string {
	names, renamed := []string{""}, false
	for _, word := range t {
		if word == ")" || word == ";" || word == "\n" && t[0] != "(" {
			break
		}
		switch {
		case word == ",":
			names, renamed = append(names, ""), false
		case word == "as":
			renamed = true
		case !renamed && (word == "." || isWord(word[0])):
			names[len(names)-1] += word
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// module resolves an import. Each of the names taken from it may be a module too.
func (s *scanner) module(module string, names []string) {
	dotted := strings.TrimLeft(module, ".")
	top, _, _ := strings.Cut(dotted, ".")
	roots := []string{path.Join(path.Dir(s.name), strings.Repeat("../", max(0, len(module)-len(dotted)-1)))}
	if dotted == module {
		if listed(pythonLibrary, top) {
			return
		}
		roots = nil
		for _, folder := range folders(s.name) {
			if folder == "." || !s.tree.IsFile(path.Join(folder, "__init__.py")) { // Python does not search inside a package.
				roots = append(roots, folder, path.Join(folder, "src"))
			}
		}
	}
	local := dotted != module
	for _, root := range roots {
		base := path.Join(root, strings.ReplaceAll(dotted, ".", "/"))
		submodules := 0
		for _, name := range names {
			if s.add(&s.Files, path.Join(base, name+".py"), path.Join(base, name, "__init__.py")) {
				submodules++
			}
		}
		if submodules > 0 && submodules == len(names) || s.add(&s.Files, path.Join(base, "__init__.py"), base+".py") || submodules > 0 {
			return
		}
		local = local || s.tree.IsFile(path.Join(root, top, "__init__.py"))
	}
	if !local {
		s.Packages = append(s.Packages, top)
	}
}
